"""From an eye tracker's file to word measures. Pictures are in `foveal.gaze.plots`."""

from foveal.gaze.cleaning import clean
from foveal.gaze.detection import IDT, IVT, detect_fixations
from foveal.gaze.drift import correct_drift
from foveal.gaze.features import TEXT_FEATURES, sentence_means, text_features
from foveal.gaze.reading import read, read_areas
from foveal.gaze.recording import GazeWarning, Recording
from foveal.gaze.saved import read_measures, write_table
from foveal.gaze.typesetting import layout
from foveal.gaze.word_measures import MEASURES, measures

__all__ = [
    "IDT",
    "IVT",
    "MEASURES",
    "TEXT_FEATURES",
    "GazeWarning",
    "Recording",
    "clean",
    "correct_drift",
    "detect_fixations",
    "layout",
    "measures",
    "read",
    "read_areas",
    "read_measures",
    "sentence_means",
    "text_features",
    "write_table",
]
