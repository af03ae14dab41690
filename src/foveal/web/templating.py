"""Fills the templates. Every value is escaped unless it is `Markup`."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from foveal import __version__
from foveal.quality.rubric import PROPERTIES, describe
from foveal.readability import heatmap
from foveal.readability.scales import CEFR_LEVELS
from foveal.text.phrases import counted, duration

STATIC = Path(__file__).with_name("static")

_LEVEL_NAMES = (
    "Beginner",
    "Elementary",
    "Intermediate",
    "Upper intermediate",
    "Advanced",
    "Proficient",
)


def render(template: str, **values: Any) -> Markup:
    """The HTML of a template in templates/."""
    return Markup(_environment().get_template(template).render(values))


def targets_below(level: str) -> str:
    """The targets for which something at `level` is too hard, as theme.css matches them."""
    return " ".join(CEFR_LEVELS[: CEFR_LEVELS.index(level)])


def _static(name: str) -> Markup:
    return Markup((STATIC / name).read_text(encoding="utf-8"))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("foveal.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(duration=duration, counted=counted, targets_below=targets_below)
    environment.globals.update(
        LEVELS=dict(zip(CEFR_LEVELS, _LEVEL_NAMES, strict=True)),
        PROPERTIES=PROPERTIES,
        VERSION=__version__,
        HEAT_CSS=Markup(heatmap.stylesheet()),
        HEAT_LEGEND=Markup(heatmap.legend_html()),
        describe=describe,
        static=_static,
    )
    return environment
