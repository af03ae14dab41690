"""`foveal check`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from foveal.cli.app import app
from foveal.cli.inputs import Encoding, read_argument
from foveal.cli.options import MODEL, Device
from foveal.cli.output import print_json_lines


@app.command()
def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH", help="Files or folders; by default this folder.", readable=False
        ),
    ] = None,
    max_grade: Annotated[
        float | None, typer.Option(metavar="N", help="The highest US school grade that passes.")
    ] = None,
    max_cefr: Annotated[
        str | None, typer.Option(metavar="LEVEL", help="The highest CEFR level that passes.")
    ] = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Skip what this .gitignore pattern matches."),
    ] = None,
    sentences: Annotated[
        int | None, typer.Option(metavar="N", help="Sentences to name in a failed file (3).")
    ] = None,
    output_format: Annotated[
        Literal["text", "github", "json"],
        typer.Option(
            "--format", case_sensitive=False, help="Lines, GitHub annotations or JSON Lines."
        ),
    ] = "text",
    model: Annotated[str | None, MODEL] = None,
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Read this in place of the nearest pyproject.toml."),
    ] = None,
    encoding: Encoding = None,
    device: Device = "cpu",
) -> None:
    """Fail documents that are too hard: exit 1 on findings, 2 on errors."""
    from foveal.gate import messages, verdicts
    from foveal.gate.settings import load_settings

    paths = paths or [Path()]
    settings = load_settings(
        paths,
        config,
        max_grade=max_grade,
        max_cefr=max_cefr,
        exclude=exclude,
        sentences=sentences,
        model=model,
        encoding=encoding,
        device=device,
    )
    lines_of = messages.github_lines if output_format == "github" else messages.text_lines
    results = []
    for verdict in verdicts.check(paths, settings, read_argument):
        results.append(verdict)
        if output_format == "json":
            print_json_lines([asdict(verdict)])
        else:
            sys.stdout.writelines(f"{line}\n" for line in lines_of(verdict))
        sys.stdout.flush()  # in a log that joins both streams, the summary comes last
        if verdict.status == "error":
            print(messages.inert(f"foveal: {verdict.path}: {verdict.reason}"), file=sys.stderr)
    print(*messages.summary_lines(results), sep="\n", file=sys.stderr)
    statuses = {verdict.status for verdict in results}
    raise typer.Exit(2 if "error" in statuses else int("failed" in statuses))
