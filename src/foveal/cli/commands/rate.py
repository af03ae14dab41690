"""`foveal rate`: organization, coherence and cohesion."""

from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from foveal.cli.app import app
from foveal.cli.inputs import Encoding, Files, NamedText, read_inputs
from foveal.cli.options import Areas, Format
from foveal.cli.output import print_csv, print_json_lines
from foveal.errors import InputError
from foveal.text.inert import for_terminal

if TYPE_CHECKING:
    from foveal.quality import Rating

_QUOTED_CHARACTERS = 70


@app.command()
def rate(
    files: Files,
    gaze: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A recording of these texts being read. Predicts each reader's own ratings, and "
            "needs a --model from `foveal train quality`.",
        ),
    ] = None,
    areas: Areas = None,
    model: Annotated[
        str, typer.Option(metavar="DIR", help="A folder from `foveal train quality`.")
    ] = "default",
    output_format: Format = "table",
    encoding: Encoding = None,
) -> None:
    """Rate organization, coherence and cohesion from 1 to 4, and show the weakest links."""
    with read_inputs(files, encoding) as texts:
        results = _rate_readers(texts, gaze, areas, model) if gaze else _rate(texts, model)
        if output_format == "json":
            print_json_lines(ids | rating.to_dict() for ids, rating in results)
        elif output_format == "csv":
            print_csv(ids | _flat(rating) for ids, rating in results)
        else:
            for number, (ids, rating) in enumerate(results):
                print("\n" * bool(number) + "\n".join(_lines(ids, rating)))


def _rate(texts: Iterable[NamedText], model: str) -> Iterator[tuple[dict[str, str], "Rating"]]:
    from foveal.quality import rate_many

    named, bodies = tee(texts)
    ratings = rate_many((each.text for each in bodies), model)
    return (({"file": each.name}, rating) for rating, each in zip(ratings, named, strict=True))


def _rate_readers(
    texts: Iterable[NamedText], recording: Path, areas: Path | None, model: str
) -> Iterator[tuple[dict[str, str], "Rating"]]:
    from foveal.quality.paper.readings import read_recording
    from foveal.quality.rater import load_rater

    rater = load_rater(model)
    rater.require_gaze_model()
    measures = read_recording(recording, areas)
    for name, text in texts:
        try:
            ratings = rater.rate_readers(text, measures)
        except InputError as error:
            raise InputError(f"{name} and {recording}: {error}") from error
        yield from (({"file": name, "reader": who}, rating) for who, rating in ratings.items())


def _flat(rating: "Rating") -> dict[str, object]:
    return rating.to_dict() | {
        "unrated": "; ".join(f"{name}: {why}" for name, why in rating.unrated.items()),
        "weak_links": " ".join(f"{link.start}-{link.end}" for link in rating.weak_links),
    }


def _lines(ids: dict[str, str], rating: "Rating") -> Iterator[str]:
    from foveal.quality.rubric import PROPERTIES, QUALITY, describe

    yield for_terminal(", reader ".join(ids.values()))
    if rating.unscored:
        yield f"  not rated: {rating.unscored}"
        return
    for name in (*PROPERTIES, QUALITY):
        if (value := getattr(rating, name)) is not None:
            top = 10 if name == QUALITY else 4
            yield f"  {name:<13} {value:.1f} of {top:<3} {describe(name, value)}"
        elif name in rating.unrated:
            yield f"  {name:<13} not rated ({rating.unrated[name]})"
    if rating.weak_links:
        yield "  weakest links, each from the sentence before:"
    for link in rating.weak_links:
        quoted = for_terminal(link.text)
        if len(quoted) > _QUOTED_CHARACTERS:
            quoted = quoted[: _QUOTED_CHARACTERS - 1].rstrip() + "…"
        yield f"    {quoted}"
        yield f"      {', '.join(link.reasons)} (characters {link.start}-{link.end})"
