"""Reads a tracker's file, or a folder of them, whatever the format."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import get_args

import polars as pl

from foveal.errors import InputError
from foveal.gaze import merging
from foveal.gaze.areas import attach_areas, describe_coverage
from foveal.gaze.detection import IDT, IVT, detect_fixations
from foveal.gaze.formats import (
    bids,
    columns,
    dataviewer,
    eyelink,
    gazepoint,
    ias,
    plain,
    pupil,
    smi,
    tobii,
    webgazer,
)
from foveal.gaze.formats.source import Options, Origin, Source, UnknownFormatError, reader_name
from foveal.gaze.recording import Recording
from foveal.gaze.schema import BOX, TRIAL, count

_FORMATS = (bids, dataviewer, webgazer, tobii, gazepoint, smi, pupil, plain)
# Files that are read with another file, or that cannot be recordings.
_COMPANIONS = (".ias", "_physio.json", "events.json", "events.tsv", "_physioevents.tsv.gz")
_MAX_FILES = 100_000


def read(
    path: str | Path,
    areas: str | Path | pl.DataFrame | None = None,
    *,
    screen_px: tuple[float, float] | None = None,
    columns: Mapping[str, str] | None = None,
    origin: Origin | None = None,
    encoding: str | None = None,
    period: tuple[str, str] | None = None,
    detector: IVT | IDT | None = None,
    reassign: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Recording:
    """Read a recording, or all those in a folder. docs/gaze-formats.md lists the formats.

    Args:
        areas: word boxes (a table, a table file or an `.ias` file), an interest-area report, or
            the folder of the `.ias` files that an `.asc` file names.
        screen_px: width and height, for files that give positions as fractions.
        columns: for any other table, foveal's name and the table's, as in {"duration_s": "dur"}.
        origin: where such a table's positions count from, if not the top left.
        period: two EyeLink messages; only the time between them counts in each trial.
        detector: finds fixations in the samples, in place of the tracker's own. A file that has
            only samples gets `IVT()`.
        reassign: assign fixations by position even if the file has assigned them.
        progress: called with the number of files done and their total.
    """
    path = Path(path)
    ias_folder = Path(areas) if isinstance(areas, str | Path) and Path(areas).is_dir() else None
    areas = None if ias_folder else areas
    options = Options(screen_px, columns or {}, origin, encoding, period, ias_folder, areas is None)
    _check(options)
    parts, notes = _read_parts(path, options, progress)
    parts = [_with_fixations(part, detector) for part in merging.pair_samples(parts, notes)]

    reports = [part for part in parts if part.is_area_report]
    parts = [part for part in parts if not part.is_area_report]
    if isinstance(areas, str | Path):
        source = _areas_source(Path(areas), options)
        if dataviewer.is_area_report(source):
            report = merging.Part(source.path, dataviewer.read(source))
            recording = merging.with_report(parts or reports, [report], reassign, keep_rest=False)
            return _finished(recording, notes, options)
        areas = _read_boxes(source)
    if areas is not None:
        if not parts:
            raise InputError(f"{path} is an interest-area report, which has its own areas")
        recording = attach_areas(merging.combine(parts), areas, reassign)
    elif parts and reports:
        recording = merging.with_reports_beside(parts, reports, reassign)
    else:
        recording = merging.combine(parts or reports)
        if any(part.names_only_fixated_areas for part in parts):
            notes.append(
                "words that were never fixated have no rows; give the interest-area report or "
                "the word boxes with --areas"
            )
    return _finished(recording, notes, options)


def read_areas(path: str | Path, *, encoding: str | None = None) -> pl.DataFrame:
    """The areas of an `.ias` file, a table of word boxes or an interest-area report."""
    source = _areas_source(Path(path), Options(encoding=encoding))
    return (
        dataviewer.read(source).areas if dataviewer.is_area_report(source) else _read_boxes(source)
    )


def _check(options: Options) -> None:
    if unknown := [target for target in options.columns if target not in columns.TARGETS]:
        raise InputError(f"{unknown[0]} is not a column of foveal's: {', '.join(columns.TARGETS)}")
    if options.screen_px and not all(0 < side < 1e6 for side in options.screen_px):
        raise InputError("the screen's width and height must be above 0")
    if options.origin not in (None, *get_args(Origin)):
        raise InputError(f"the origin is one of {', '.join(get_args(Origin))}")


def _areas_source(path: Path, options: Options) -> Source:
    """The user's mapping serves the areas too, where they have the column."""
    probe = Source(path, reader_name(path), Options(encoding=options.encoding))
    shared = {
        target: name
        for target, name in options.columns.items()
        if (target in (*TRIAL, *BOX)) and probe.has(name)
    }
    return replace(probe, options=replace(probe.options, columns=shared)) if shared else probe


def _read_boxes(source: Source) -> pl.DataFrame:
    if ias.recognises(source):
        return ias.to_frame(ias.read(source.path, source.options.encoding))
    return plain.read_areas(source)


def _read_parts(
    path: Path, options: Options, progress: Callable[[int, int], None] | None
) -> tuple[list[merging.Part], list[str]]:
    if not path.is_dir():
        return [_read_file(Source(path, reader_name(path), options))], []
    files = _files(path)
    stems = Counter(reader_name(file) for file in files if file.suffix.lower() != ".edf")
    parts, skipped = [], []
    for done, file in enumerate(files, 1):
        reader = reader_name(file)
        if stems[reader] > 1:
            reader = (file.parent.relative_to(path) / reader).as_posix()
        try:
            parts.append(_read_file(Source(file, reader, options)))
        except UnknownFormatError as error:
            skipped.append((file.relative_to(path).as_posix(), error))
        if progress:
            progress(done, len(files))
    if not parts:
        example = f"; for one, {skipped[0][1]}" if skipped else ""
        raise InputError(f"{path} holds no recording that foveal knows{example}")
    names = ", ".join(name for name, _ in skipped[:5]) + (", …" if len(skipped) > 5 else "")
    return parts, [f"passed over {count(len(skipped), 'other file')}: {names}"] if skipped else []


def _files(folder: Path) -> list[Path]:
    files = []
    for seen, file in enumerate(folder.rglob("*")):
        if seen > _MAX_FILES:
            raise InputError(f"{folder} holds over {_MAX_FILES:,} files; name a folder inside it")
        hidden = any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
        companion = file.name.lower().endswith(_COMPANIONS) and (
            file.name.startswith(("sub-", "task-")) or file.suffix.lower() == ".ias"
        )
        if file.is_file() and not hidden and not companion:
            files.append(file)
    return sorted(files)


def _format_of(source: Source) -> ModuleType:
    path = source.path
    if source.head_bytes.startswith(b"SR_RESEARCH"):
        raise UnknownFormatError(f"{path} is an EyeLink .edf file; convert it with edf2asc")
    if not source.head_bytes.strip():
        raise UnknownFormatError(f"{path} is empty; export it again")
    if eyelink.recognises(source):
        return eyelink
    if holds_measures(source):
        raise UnknownFormatError(f"{path} holds word measures already; give the recording")
    if plain.is_claimed(source):
        return plain
    for module in _FORMATS:
        if module.recognises(source):
            return module
    if path.name.startswith("sub-") and path.name.endswith(_COMPANIONS):
        raise UnknownFormatError(f"{path} is part of a BIDS recording; give its folder")
    if not source.head:
        raise UnknownFormatError(f"{path} is not text; export the recording as text")
    if ias.recognises(source) or source.has("left_px"):
        raise UnknownFormatError(f"{path} holds only word boxes; give it with --areas")
    first = source.head.strip().partition("\n")[0][:80]
    raise UnknownFormatError(
        f"{path} is in no format that foveal knows (it starts with {first!r}); for a table, name "
        "its columns, as in --column duration_ms=dur --column x_px=x --column y_px=y"
    )


def is_recording(path: Path) -> bool:
    """Whether a file is a tracker's export or a report, which no output may replace."""
    try:
        return _format_of(Source(path, "", Options())) is not None
    except UnknownFormatError:
        return False


def holds_measures(source: Source) -> bool:
    """Whether a file is a table that `foveal gaze measures` wrote."""
    return source.has("total_ms") and source.has("first_pass_ms", "fixation_count")


def _read_file(source: Source) -> merging.Part:
    module = _format_of(source)
    if source.options.period and module is not eyelink and not dataviewer.is_area_report(source):
        raise InputError(f"{source.path} has no EyeLink messages; leave out --period")
    return merging.Part(source.path, module.read(source), counts_trials=module is eyelink)


def _with_fixations(part: merging.Part, detector: IVT | IDT | None) -> merging.Part:
    recording = part.recording
    if part.is_area_report or (detector is None and len(recording.fixations)):
        return part
    if recording.samples.is_empty():
        if len(recording.fixations):
            raise InputError(f"{part.path} has no samples to detect fixations in; drop --detect")
        return replace(part, recording=recording.noting(f"{part.path} has no fixations or samples"))
    return replace(part, recording=detect_fixations(recording, detector or IVT()))


def _finished(recording: Recording, notes: list[str], options: Options) -> Recording:
    if (
        recording.fixations.is_empty()
        and recording.load_samples is None
        and not len(recording.areas)
    ):
        raise InputError(
            f"{recording.notes[-1] if recording.notes else 'no rows'}; export it again"
        )
    readers = recording.trials["reader"].unique(maintain_order=True)
    alike = readers.filter(
        readers.str.normalize("NFKC").str.to_lowercase().str.strip_chars(".").is_duplicated()
    )
    if len(alike):
        notes.append(f"{' and '.join(alike.head(4))} count as different readers")
    if stray := recording.fixations["trial"].null_count():
        notes.append(f"outside every trial: {count(stray, 'fixation')}")
    recording = replace(recording, screen_px=options.screen_px or recording.screen_px)
    return recording.noting(*notes, *describe_coverage(recording))
