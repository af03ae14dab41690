"""`foveal parse`: trees, and surprisal by word."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from foveal.cli.app import app
from foveal.cli.inputs import Encoding, Files, read_inputs
from foveal.cli.options import Lines
from foveal.cli.output import print_csv, print_json_lines, print_note
from foveal.text.inert import for_terminal

if TYPE_CHECKING:
    from foveal.parsing import Parse, Token
    from foveal.parsing.documents import Located


@app.command()
def parse(
    files: Files,
    output: Annotated[
        Literal["table", "brackets", "csv", "json"],
        typer.Option(
            "--format",
            case_sensitive=False,
            help="table: each tree and its words. brackets or json: one sentence a line. "
            "csv: one word a row.",
        ),
    ] = "table",
    tokens: Annotated[
        bool, typer.Option("--tokens", help="Give clitics and punctuation rows of their own.")
    ] = False,
    lines: Lines = False,
    tokenized: Annotated[
        bool, typer.Option("--tokenized", help="As --lines, with tokens split only at spaces.")
    ] = False,
    model: Annotated[str, typer.Option(help="A folder from `foveal train parser`.")] = "default",
    beam: Annotated[
        int | None, typer.Option(help="Analyses to grow for each token; more is slower and surer.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Parse each sentence, and give each word's surprisal and ambiguity in bits."""
    from foveal.parsing.documents import parse_text
    from foveal.parsing.parser import DEFAULT_BEAM, Parser

    parser = Parser(model, DEFAULT_BEAM if beam is None else beam)
    with read_inputs(files, encoding) as texts:
        parsed = (
            (name, sentence)
            for name, text in texts
            for sentence in parse_text(text, parser, lines=lines, tokenized=tokenized)
        )
        if output == "csv":
            print_csv(row for name, sentence in parsed for row in _rows(name, sentence, tokens))
        elif output == "json":
            print_json_lines(
                {"file": name, "sentence": number, "start": start, **result.to_dict()}
                for name, (number, start, result) in parsed
            )
        else:
            for name, (number, _, result) in parsed:
                print(for_terminal(str(result.tree)))
                if output == "table":
                    print(_table(result, tokens))
                elif result.beam_lost:
                    print_note(f"{name}: beam lost in sentence {number}")


def _rows(name: str, sentence: "Located", tokens: bool) -> Iterator[dict[str, Any]]:
    number, start, result = sentence
    for position, unit in enumerate(result.tokens if tokens else result.words, 1):
        located = unit._replace(start=start + unit.start, end=start + unit.end)
        values = {k: round(v, 5) if type(v) is float else v for k, v in located._asdict().items()}
        yield {"file": name, "sentence": number, "position": position, **values}


def _table(result: "Parse", tokens: bool) -> str:
    units = result.tokens if tokens else result.words
    names = [("token" if tokens else "word", "tag")]
    names += [(for_terminal(unit.text), for_terminal(unit.tag)) for unit in units]
    first, second = (min(max(map(len, column)), 30) for column in zip(*names, strict=True))
    header = "".join(
        f"{h:>11}" for h in ("prefix", "surprisal", "syntactic", "lexical", "ambiguity")
    )
    rows = zip(names, [header, *map(_numbers, units)], strict=True)
    return "".join(f"{text:{first}}  {tag:{second}}{numbers}\n" for (text, tag), numbers in rows)


def _numbers(unit: "Token") -> str:
    values = (unit.surprisal, unit.syntactic_surprisal, unit.lexical_surprisal, unit.ambiguity)
    numbers = "".join(f"{value:11.2f}" for value in (unit.prefix_log_probability, *values))
    return numbers + "  beam lost" * unit.beam_lost
