"""Pictures of reading. Each function returns a Matplotlib figure, or draws on the axes given."""

from foveal.gaze.plots.canvas import save
from foveal.gaze.plots.paths import density_map, scanpath
from foveal.gaze.plots.words import heat_map, observed_and_predicted

__all__ = ["density_map", "heat_map", "observed_and_predicted", "save", "scanpath"]
