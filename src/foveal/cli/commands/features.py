"""`foveal features`: the 33 features of each sentence."""

from typing import Annotated, Literal

import typer

from foveal.cli.app import app
from foveal.cli.inputs import Encoding, Files, read_inputs
from foveal.cli.options import Lines, Norms
from foveal.cli.output import print_csv, print_json_lines


@app.command()
def features(
    files: Files,
    output: Annotated[
        Literal["csv", "json"], typer.Option("--format", case_sensitive=False)
    ] = "csv",
    lines: Lines = False,
    aoa: Norms = None,
    encoding: Encoding = None,
) -> None:
    """Tabulate the 33 features of González-Garduño and Søgaard (2018), one sentence a row."""
    from foveal.parsing.documents import parse_text
    from foveal.parsing.parser import load_parser
    from foveal.readability.paper_features import (
        FEATURE_NAMES,
        read_age_of_acquisition,
        sentence_features,
    )

    ages = read_age_of_acquisition(aoa) if aoa else None
    blank = dict.fromkeys(FEATURE_NAMES)  # a line with no word keeps its row
    with read_inputs(files, encoding) as texts:
        rows = (
            {"file": name, "sentence": number, "text": " ".join(parsed.text.split())}
            | (sentence_features(parsed, ages) if parsed.words else blank)
            for name, text in texts
            for number, _, parsed in parse_text(text, load_parser(), lines=lines)
        )
        (print_csv if output == "csv" else print_json_lines)(rows)
