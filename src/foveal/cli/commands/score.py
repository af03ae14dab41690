"""`foveal score` and `foveal compare`."""

from itertools import starmap, tee
from pathlib import Path
from typing import Annotated, Literal

import typer

from foveal.cli.app import app
from foveal.cli.inputs import Encoding, Files, read_inputs, read_together
from foveal.cli.options import Device, Format, Model
from foveal.cli.output import print_csv, print_json_lines


@app.command()
def score(
    files: Files,
    model: Model = "default",
    output: Format = "table",
    by: Annotated[
        Literal["document", "sentence", "word"] | None,
        typer.Option(case_sensitive=False, help="One row for each document, sentence or word."),
    ] = None,
    encoding: Encoding = None,
    device: Device = "cpu",
) -> None:
    """Show a text's grade, CEFR level and reading time, and what slows its readers."""
    from foveal.cli.score_rows import flat, rows_of, whole
    from foveal.readability.scorer import Scorer

    scorer = Scorer(model, device=device)
    with read_inputs(files, encoding) as inputs:
        names, texts = tee(inputs)
        documents = scorer.score_many(text for _, text in texts)
        scored = ((name, document) for document, (name, _) in zip(documents, names, strict=True))
        if output == "json" and by is None:
            print_json_lines(starmap(whole, scored))
        elif output == "json":
            print_json_lines(rows_of(scored, by or "document"))
        elif output == "csv":
            print_csv(map(flat, rows_of(scored, by or "document")))
        else:
            from foveal.cli.score_view import show_documents, show_rows

            if by is None:
                show_documents(scored)
            else:
                show_rows(map(flat, rows_of(scored, by)), by)


@app.command()
def compare(
    first: Annotated[Path, typer.Argument(metavar="A", help="A file, or - for standard input.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="Another, such as a rewrite.")],
    model: Model = "default",
    output: Format = "table",
    encoding: Encoding = None,
    device: Device = "cpu",
) -> None:
    """Show which of two texts is harder, and where."""
    from foveal.cli.score_rows import flat, rows_of
    from foveal.readability import comparison

    one, other = read_together([first, second], encoding)
    result = comparison.compare(one.text, other.text, model, device)
    if output == "json":
        print_json_lines([{"files": [one.name, other.name]} | result.to_dict()])
    elif output == "csv":
        chance = result.first_is_harder
        chances = [chance, None if chance is None else round(1 - chance, 4)]
        rows = rows_of([(one.name, result.first), (other.name, result.second)], "document")
        print_csv(flat(row) | {"is_harder": p} for row, p in zip(rows, chances, strict=True))
    else:
        from foveal.cli.score_view import show_comparison

        show_comparison(one.name, other.name, result)
