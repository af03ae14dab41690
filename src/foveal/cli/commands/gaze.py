"""`foveal gaze`: word measures, pictures and word boxes from an eye tracker's files."""

import inspect
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from foveal.cli.app import app
from foveal.cli.inputs import Encoding
from foveal.cli.options import Model
from foveal.cli.output import print_note
from foveal.cli.progress import progress
from foveal.errors import InputError
from foveal.text.phrases import counted

if TYPE_CHECKING:
    import polars as pl

    from foveal.gaze import IDT, IVT, Recording

gaze_app = typer.Typer(help="Word measures and pictures from eye tracking.", no_args_is_help=True)
app.add_typer(gaze_app, name="gaze")

_MAX_NOTES = 20
_file = partial(typer.Option, rich_help_panel="Reading the files", show_default=False)
_fixations = partial(typer.Option, rich_help_panel="Fixations", show_default=False)

TableOutput = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="A .csv, .tsv or .parquet file. Default: print CSV."),
]
Convention = Annotated[
    Literal["first-pass", "data-viewer"],
    typer.Option(
        help="Whether first-pass measures of a skipped word are empty, or from a later visit."
    ),
]


@dataclass
class Study:
    """The arguments that say what to read, shared by the commands."""

    path: Annotated[Path, typer.Argument(metavar="FILE", help="A recording, or a folder of them.")]
    areas: Annotated[
        Path | None,
        _file(help="Word boxes, an interest-area report, or the folder of the .ias files."),
    ] = None
    screen: Annotated[
        str | None, _file(metavar="WxH", help="Pixels, for positions given as fractions.")
    ] = None
    column: Annotated[
        list[str] | None,
        _file(metavar="NAME=YOURS", help="For any other table, as in duration_ms=dur. Repeat it."),
    ] = None
    origin: Annotated[
        Literal["top-left", "bottom-left", "centre-up", "centre-down"] | None,
        _file(help="Where such a table's positions count from. Default: top-left."),
    ] = None
    period: Annotated[
        tuple[str, str] | None,
        _file(metavar="START END", help="Keep the time between two EyeLink messages."),
    ] = None
    encoding: Encoding = None
    eye: Annotated[
        Literal["auto", "left", "right", "each"],
        _fixations(help="Where both were tracked. Default: the one with more fixation time."),
    ] = "auto"
    detect: Annotated[
        Literal["ivt", "idt"] | None, _fixations(help="Find fixations in the samples.")
    ] = None
    velocity_px_s: Annotated[
        float | None, _fixations(min=0, help="I-VT's threshold. Default: from the noise.")
    ] = None
    dispersion_px: Annotated[float | None, _fixations(min=0, help="I-DT's threshold.")] = None
    min_duration_ms: Annotated[float | None, _fixations(min=0, help="Drop shorter ones.")] = None
    max_duration_ms: Annotated[float | None, _fixations(min=0, help="Drop longer ones.")] = None
    merge_within_px: Annotated[
        float | None, _fixations(min=0, help="First merge short ones into a neighbour this near.")
    ] = None
    correct_drift: Annotated[
        bool, _fixations("--correct-drift", help="Move fixations onto the lines of the text.")
    ] = False
    reassign: Annotated[
        bool, _fixations("--reassign", help="Assign by position, whatever the report says.")
    ] = False

    def recording(self) -> "Recording":
        from foveal import gaze

        if self.merge_within_px is not None and self.min_duration_ms is None:
            raise InputError("--merge-within-px needs --min-duration-ms to say what is short")
        with progress("Reading") as show:
            recording = gaze.read(
                self.path,
                self.areas,
                screen_px=self._screen_px(),
                columns=self._columns(),
                origin=self.origin,
                encoding=self.encoding,
                period=self.period,
                detector=self._detector(),
                reassign=self.reassign,
                progress=show,
            )
        if self.min_duration_ms is not None or self.max_duration_ms is not None:
            recording = gaze.clean(
                recording,
                min_duration_ms=self.min_duration_ms or 0,
                max_duration_ms=self.max_duration_ms,
                merge_within_px=self.merge_within_px,
            )
        if self.correct_drift:
            recording = gaze.correct_drift(recording)
        notes = recording.notes
        if len(notes) > _MAX_NOTES:
            half = _MAX_NOTES // 2
            notes = (*notes[:half], f"… and {len(notes) - 2 * half} more notes", *notes[-half:])
        for note in (repr(recording).partition("\n")[0], *notes):
            print_note(note)
        return recording

    def _screen_px(self) -> tuple[float, float] | None:
        if self.screen is None:
            return None
        if not (size := re.fullmatch(r"\s*([0-9]+)\s*[xX×,]\s*([0-9]+)\s*", self.screen)):
            raise InputError(
                f"--screen is a width and a height, as in 1920x1080, not {self.screen}"
            )
        return float(size[1]), float(size[2])

    def _columns(self) -> dict[str, str]:
        pairs = [item.partition("=") for item in self.column or ()]
        if not all(name and theirs for name, _, theirs in pairs):
            raise InputError("--column takes foveal's name and yours, as in duration_ms=dur")
        return {name.strip(): theirs for name, _, theirs in pairs}

    def _detector(self) -> "IVT | IDT | None":
        from foveal.gaze import IDT, IVT

        by_velocity = self.detect == "ivt" or self.velocity_px_s is not None
        if self.detect != "idt" and self.dispersion_px is None:
            return IVT(self.velocity_px_s) if by_velocity else None
        if by_velocity or self.dispersion_px is None:
            raise InputError("I-DT needs --dispersion-px, and --velocity-px-s belongs to I-VT")
        return IDT(self.dispersion_px)


def _study_command(name: str) -> Callable[[Callable[..., None]], None]:
    """Register a command whose first parameter stands for all the arguments of `Study`."""

    def register(command: Callable[..., None]) -> None:
        shared = inspect.signature(Study).parameters

        @wraps(command)
        def run(**arguments: Any) -> None:
            study = Study(**{key: arguments.pop(key) for key in shared})
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                command(study, **arguments)
            for message in dict.fromkeys(str(warning.message) for warning in caught):
                print_note(message)

        parameters = [*shared.values(), *list(inspect.signature(command).parameters.values())[1:]]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        gaze_app.command(name)(run)

    return register


def _check_table_output(output: Path | None, *inputs: Path | None) -> None:
    """Refuse, before any work, a name with no format, or one that would replace a recording."""
    from foveal.gaze.reading import is_recording
    from foveal.gaze.saved import check_suffix

    if output is None:
        return
    check_suffix(output)
    if output.is_file():
        given = any(path and path.exists() and output.samefile(path) for path in inputs)
        if given or is_recording(output):
            raise InputError(f"{output} is an input or a recording; write the table elsewhere")


@_study_command("measures")
def measures(
    study: Study,
    output: TableOutput = None,
    convention: Convention = "first-pass",
    by: Annotated[
        Literal["word", "sentence", "text"],
        typer.Option(help="Rows of words, sentence means, or the 11 features of each text."),
    ] = "word",
    predictors: Annotated[
        bool, typer.Option("--predictors", help="Add predicted times, frequency and surprisal.")
    ] = False,
    model: Model = "default",
) -> None:
    """Write a table of reading measures, with one row for each word of each trial."""
    from foveal import gaze

    if predictors and by != "word":
        raise InputError("--predictors are for words; leave out --by")
    _check_table_output(output, study.path, study.areas)
    table = gaze.measures(study.recording(), convention, eye=study.eye)
    if predictors:
        from foveal.readability.predictors import add_predictors

        table = add_predictors(table, model)
    if by != "word":
        table = gaze.sentence_means(table) if by == "sentence" else gaze.text_features(table)
    gaze.write_table(table, output)
    if output:
        print_note(f"Wrote {counted(len(table), 'row')} to {output}")


@_study_command("plot")
def plot(
    study: Study,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A folder, or one .png, .svg or .pdf file.")
    ] = Path("plots"),
    kind: Annotated[
        Literal["scanpath", "heatmap", "density", "predicted"],
        typer.Option(help="Fixations in order; words coloured; blurred fixations; or the model."),
    ] = "scanpath",
    reader: Annotated[str | None, typer.Option(help="Only this reader.")] = None,
    trial: Annotated[str | None, typer.Option(help="Only this trial.")] = None,
    measure: Annotated[str, typer.Option(help="For heatmap and predicted.")] = "total_ms",
    average: Annotated[
        bool, typer.Option("--average", help="For those two: one picture a text, over its readers.")
    ] = False,
    readers: Annotated[
        Literal["native", "learner"], typer.Option(help="Whose times to predict.")
    ] = "native",
    file_format: Annotated[
        Literal["png", "svg", "pdf"], typer.Option("--format", help="For pictures in a folder.")
    ] = "png",
    convention: Convention = "first-pass",
    model: Model = "default",
) -> None:
    """Draw each trial. FILE may also be a table of measures, for heatmap and predicted."""
    from foveal.gaze import plots
    from foveal.gaze.plots import series
    from foveal.gaze.plots.paths import choose_trials

    if kind in ("scanpath", "density"):
        if average:
            raise InputError("--average is for --kind heatmap and --kind predicted")
        recording = study.recording()
        draw = partial(plots.scanpath if kind == "scanpath" else plots.density_map, eye=study.eye)
        pictures = series.of_trials(recording, choose_trials(recording.trials, reader, trial), draw)
    else:
        table = choose_trials(_table(study, convention), reader, trial)
        draw = partial(plots.heat_map, measure=measure)
        if kind == "predicted":
            from foveal.readability.predictors import add_predictors

            table = add_predictors(table, model, parse=False)
            draw = partial(plots.observed_and_predicted, measure=measure, readers=readers)
        pictures = series.of_tables(table, draw, average=average)
    with progress("Drawing") as show:
        series.write(pictures, output, f"{kind}.{file_format}", show)
    print_note(f"Wrote {counted(len(pictures), 'picture')} to {output}")


def _table(study: Study, convention: Convention) -> "pl.DataFrame":
    from foveal import gaze
    from foveal.gaze.saved import is_measures_file

    if is_measures_file(study.path, study.encoding):
        return gaze.read_measures(study.path, encoding=study.encoding)
    return gaze.measures(study.recording(), convention, eye=study.eye)


@gaze_app.command("areas")
def areas(
    files: Annotated[list[Path], typer.Argument(help="Plain texts, with their lines as shown.")],
    font: Annotated[str, typer.Option(help="An installed font family, or a font file.")],
    size_px: Annotated[float, typer.Option(help="The font's size in pixels.")],
    left_px: Annotated[float, typer.Option(help="Where the first letter starts.")],
    top_px: Annotated[float, typer.Option(help="The top of the first line's box.")],
    line_height_px: Annotated[float, typer.Option(help="From one line to the next.")],
    width_px: Annotated[float | None, typer.Option(help="Break lines at this width.")] = None,
    key: Annotated[
        str, typer.Option(help="With several texts: the trial variable that their names match.")
    ] = "trial",
    output: TableOutput = None,
    encoding: Encoding = None,
) -> None:
    """Lay out texts as they were shown, and write their word boxes for --areas."""
    import polars as pl

    from foveal import gaze
    from foveal.text.tables import load_text

    _check_table_output(output, *files)
    place = {"left_px": left_px, "top_px": top_px, "line_height_px": line_height_px}
    tables = []
    for file in files:
        text = load_text(file, encoding)
        boxes = gaze.layout(text, font=font, size_px=size_px, width_px=width_px, **place)
        tables.append(boxes.insert_column(0, pl.lit(file.stem).alias(key)) if files[1:] else boxes)
    gaze.write_table(pl.concat(tables), output)
