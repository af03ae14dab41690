"""`foveal report`: one self-contained page about a text, or about a rewrite."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from foveal.cli.app import app
from foveal.cli.inputs import STANDARD_INPUT, Encoding, read_together
from foveal.cli.options import Device, Model
from foveal.drafts import replacing
from foveal.errors import InputError
from foveal.text.files import find_documents
from foveal.text.inert import for_terminal


@app.command()
def report(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A document, a folder, or - for standard input.")
    ],
    rewrite: Annotated[
        Path | None,
        typer.Argument(metavar="[REWRITE]", help="A second version to compare with it."),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT.html", help="- is standard output.")
    ] = Path("foveal-report.html"),
    target: Annotated[
        Literal["A1", "A2", "B1", "B2", "C1", "C2"],
        typer.Option(
            "--target", "--level", case_sensitive=False, help="The CEFR level of your readers."
        ),
    ] = "B1",
    reader: Annotated[
        Literal["native", "learner"],
        typer.Option(case_sensitive=False, help="Whose reading times to show first."),
    ] = "native",
    model: Model = "default",
    encoding: Encoding = None,
    device: Device = "cpu",
) -> None:
    """Write a page with a text's level, heat map, hard sentences, word list and ratings."""
    from foveal.web.report import report_page

    paths = [file] if rewrite is None else [file, rewrite]
    to_stdout = str(output) == "-"
    if not to_stdout:
        _check_output(output, paths)
    texts = [each.text for each in read_together(paths, encoding)]
    # A report is passed on, so it names the files without the folders that hold them.
    names = ["Standard input" if str(p) == STANDARD_INPUT else p.absolute().name for p in paths]
    if len(set(names)) < len(names):
        names = [str(Path(*path.parts[-2:])) for path in paths]
    page = report_page(texts, names, target, reader, model, device)
    data = page.encode(errors="replace")  # a file's name need not be Unicode
    if to_stdout:
        sys.stdout.buffer.write(data)
        return
    with replacing(output) as draft:
        draft.write_bytes(data)
    print(f"Wrote {for_terminal(str(output))}")


def _check_output(output: Path, paths: list[Path]) -> None:
    """Refuse, before any work, a name under which the report could replace a document."""
    if output.is_dir() or output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output}: the report is a web page; name a file that ends in .html")
    if output.exists():
        for path in paths:
            documents = find_documents(path) if path.is_dir() else [path]
            if any(document.exists() and document.samefile(output) for document in documents):
                raise InputError(f"{output} is an input; write the report elsewhere")
