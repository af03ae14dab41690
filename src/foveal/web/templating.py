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


def duration(seconds: float) -> str:
    """A reading time, no more exact than is useful: "42 s", "3 min 10 s", "25 min", "2 h 5 min"."""
    if seconds < 59.5:
        return f"{max(round(seconds), 1)} s"
    if seconds < 595:
        minutes, rest = divmod(round(seconds / 5) * 5, 60)
        return f"{minutes} min {rest} s" if rest else f"{minutes} min"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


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
    environment.filters.update(duration=duration, counted=_count, targets_below=targets_below)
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
