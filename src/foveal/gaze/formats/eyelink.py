"""EyeLink `.asc` files: fixations, trials, their variables and their areas."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import partial

import polars as pl

from foveal.errors import InputError
from foveal.gaze import schema
from foveal.gaze.assignment import assign
from foveal.gaze.formats import asc_lines, columns, ias
from foveal.gaze.formats.asc_lines import Stretch
from foveal.gaze.formats.source import Source
from foveal.gaze.recording import Recording, assemble
from foveal.gaze.schema import TRIAL, count
from foveal.text.files import decode
from foveal.text.tables import Table

_SIGNATURE = re.compile(
    r"^(\*\* (CONVERTED FROM|TYPE: EDF)|MSG[ \t]+\d"
    r"|[SE]FIX[ \t]+[LR]\b|START[ \t]+\d+.*(LEFT|RIGHT))",
    re.MULTILINE,
)
_MESSAGE = re.compile(r"MSG\s+(\S+)\s+(?:([-+]?[0-9]{1,9})\s+(?=\S))?(.*)")
_EYES = {"L": "left", "R": "right"}
_FIXATIONS = {
    "trial": pl.Int64,
    "eye": pl.String,
    **dict.fromkeys(["start_ms", "duration_ms", "x_px", "y_px"], pl.Float64),
}


def recognises(source: Source) -> bool:
    return _SIGNATURE.search(source.head) is not None


@dataclass
class _Trial:
    name: str
    start_ms: float
    end_ms: float = math.inf
    variables: dict[str, str] = field(default_factory=dict)
    # A trial may show several screens, each from some time on, with its areas by id.
    screens: list[tuple[float, dict[int, ias.Area]]] = field(default_factory=list)
    period_ms: list[float] = field(default_factory=list)


class _Events:
    """What the event lines say, gathered in one pass."""

    def __init__(self, source: Source, named_trials: bool) -> None:
        self.source = source
        self.named_trials = named_trials
        self.trials: list[_Trial] = []
        self.fixations: list[tuple[int | None, str, float, float, float, float]] = []
        self.stretches = [Stretch(0, None, ())]
        self.screens_px: dict[str, tuple[float, float]] = {}
        self.missing_files: list[str] = []
        self.recording = False
        self._open: int | None = None
        self._eyes: tuple[str, ...] = ()
        self._early = _Trial("", 0)  # takes the messages that come before the first trial
        self._finder = ias.Finder(source)

    def take(self, offset: int, line: str) -> None:
        """Note one line. Raises `ValueError` or `LookupError` if it is not whole."""
        if line.startswith("EFIX"):
            return self._fixation(line.split())
        before = self._open, self._eyes
        if line.startswith("MSG"):
            self._message(line)
        else:
            self._block(line.split())
        if before != (self._open, self._eyes):
            self.stretches.append(Stretch(offset, self._open, self._eyes))

    def _fixation(self, fields: list[str]) -> None:
        _, eye, start, end, duration, x, y, _pupil, *_ = fields
        start_ms, duration_ms = float(start), float(duration)
        if not (duration_ms >= 0 and math.isfinite(start_ms + duration_ms + float(end))):
            raise ValueError(duration)
        place = [math.nan if value == "." else float(value) for value in (x, y)]
        # The line is written when the fixation ends, which may be after its trial has.
        trial = self._open
        for number in range(len(self.trials) - 1, max(len(self.trials) - 4, -1), -1):
            if self.trials[number].start_ms <= start_ms < self.trials[number].end_ms:
                trial = number
                break
        self.fixations.append((trial, _EYES[eye], start_ms, duration_ms, place[0], place[1]))

    def _block(self, fields: list[str]) -> None:
        kind = fields[0]
        if kind == "END":
            self.recording = False
            return
        if kind in ("SAMPLES", "EVENTS") and {"HREF", "PUPIL"} & set(fields[1:2]):
            raise InputError(
                f"{self.source.path} holds {fields[1]} positions, which are not on the screen; "
                "convert the .edf file again with gaze positions"
            )
        if kind == "START":
            self.recording = True
            if not self.named_trials:
                self._begin(str(len(self.trials) + 1), float(fields[1]))
        if kind != "EVENTS":
            self._eyes = tuple(eye.lower() for eye in ("LEFT", "RIGHT") if eye in fields)

    def _begin(self, name: str, time: float) -> None:
        self._end(time)
        trial = _Trial(name, time) if self.trials else self._early
        trial.name, trial.start_ms = name, time
        self._open = len(self.trials)
        self.trials.append(trial)

    def _end(self, time: float) -> None:
        if self._open is not None:
            self.trials[self._open].end_ms = time
        self._open = None

    def _message(self, line: str) -> None:
        if not (match := _MESSAGE.match(line)):
            return
        time, text = float(match[1]) - int(match[2] or 0), match[3].strip()
        kind, *rest = text.split(None, 3) or [""]
        if kind == "TRIALID":
            self._begin(text.removeprefix(kind).strip() or str(len(self.trials) + 1), time)
        trial = self.trials[-1] if self.trials else self._early
        period = self.source.options.period
        if period and len(trial.period_ms) < 2 and self._open is not None:
            marker = period[len(trial.period_ms)]
            if text == marker or text.startswith(f"{marker} "):
                trial.period_ms.append(time)
        if kind == "TRIAL_RESULT":
            self._end(time)
        elif kind in ("DISPLAY_COORDS", "GAZE_COORDS"):
            left, top, right, bottom = map(float, re.findall(r"-?[0-9]+(?:\.[0-9]+)?", text))
            # The corners are inclusive, but some experiments send the size itself, which is even.
            width, height = right - left, bottom - top
            self.screens_px[kind] = width + width % 2, height + height % 2
        elif kind == "!V" and rest[:1] == ["TRIAL_VAR"]:
            trial.variables[rest[1]] = "".join(rest[2:])
        elif kind == "!V" and rest[:1] == ["IAREA"] and self.source.options.wants_areas:
            self._areas(trial, time, text.split(None, 2)[2])

    def _areas(self, trial: _Trial, time: float, text: str) -> None:
        if not text.startswith("FILE"):
            areas = [ias.parse(text)]
        elif (found := self._finder.areas(stored := text.split(None, 1)[1])) is not None:
            areas = found
        else:
            self.missing_files.append(stored)
            return
        by_id = {area[0]: area for area in areas}
        if len(by_id) < len(set(areas)):
            raise InputError(f"{text[5:]}, named in {self.source.path}, repeats an id; renumber it")
        shown = trial.screens[-1][1] if trial.screens else None
        if shown is None or (shown and any(shown.get(k, a) != a for k, a in by_id.items())):
            trial.screens.append((time, by_id))
        else:
            shown.update(by_id)


def read(source: Source) -> Recording:
    events = _read_events(source)
    notes = []
    seen: Counter[str] = Counter()
    names = []
    for trial in events.trials:
        seen[trial.name] += 1
        names.append(trial.name if seen[trial.name] == 1 else f"{trial.name}#{seen[trial.name]}")
    if len(seen) < len(names):
        notes.append(f"{source.path} repeats a TRIALID; the second trial of that id ends in #2")
    if events.missing_files:
        notes.append(
            f"{source.path} names {count(len(set(events.missing_files)), '.ias file')} that cannot "
            f"be found, such as {events.missing_files[0]}"
        )
    if events.recording:
        notes.append(f"{source.path} stops before its last END line, so it may be cut off")
    ids = schema.as_ids(pl.Series("trial", names, pl.String))
    reader = pl.lit(source.reader)

    rows = zip(*events.fixations, strict=True) if events.fixations else [()] * len(_FIXATIONS)
    fixations = pl.DataFrame(dict(zip(_FIXATIONS, rows, strict=True)), _FIXATIONS).fill_nan(None)
    if source.options.period:
        fixations = _within_period(source, events.trials, fixations, notes)
    fixations = fixations.with_columns(reader=reader, trial=ids.gather(fixations["trial"]))

    shown = [_areas_shown(source, trial) for trial in events.trials]
    owners = pl.Series([len(areas) for areas in shown], dtype=pl.Int64)
    areas = ias.to_frame([area for areas in shown for area in areas])
    if len(areas):
        areas = areas.with_columns(
            reader=reader, trial=ids.repeat_by(owners).explode().drop_nulls()
        )
        fixations = assign(fixations, areas)
        if not source.options.period and (early := _before_the_text(events)):
            notes.append(
                f"{source.path}: {count(early, 'fixation')} ended before the trial's areas were "
                "shown and still count; --period leaves them out"
            )

    keys = dict.fromkeys(name for trial in events.trials for name in trial.variables)
    cells = {key: [trial.variables.get(key) for trial in events.trials] for key in keys}
    table = Table(source.path, pl.DataFrame(cells, dict.fromkeys(keys, pl.String)), owners)
    trials = ids.to_frame().hstack(columns.variables(table, keys, TRIAL))
    return assemble(
        fixations,
        areas if len(areas) else None,
        trials.with_columns(reader=reader),
        screen_px=events.screens_px.get("DISPLAY_COORDS") or events.screens_px.get("GAZE_COORDS"),
        notes=notes,
        load_samples=partial(
            _samples, source.fresh(), events.stretches, ids, _periods(events.trials)
        ),
    )


def _read_events(source: Source) -> _Events:
    offsets, raw = asc_lines.event_lines(source)
    data = b"\n".join(raw)
    encoding = None if b"\0" in source.head_bytes else source.options.encoding
    try:
        text = data.decode() if data.isascii() else decode(data, encoding)
    except InputError as error:
        raise InputError(f"{source.path} {error}") from error
    named = re.search(r"^MSG\s+\S+\s+([-+]?\d+\s+)?TRIALID\b", text, re.MULTILINE) is not None
    events = _Events(source, named)
    if not named and not re.search(r"^START", text, re.MULTILINE):
        events.take(0, "START -inf")
        events.recording = False
    for offset, line in zip(offsets, text.split("\n"), strict=False):
        try:
            events.take(offset, line)
        except InputError:
            raise
        except (ValueError, LookupError):
            asc_lines.refuse(source, offset, "is cut off or has a field that is not a number")
    return events


def _before_the_text(events: _Events) -> int:
    """Fixations that precede their trial's areas, in trials that name these while recording."""
    early: Counter[int] = Counter()
    later = set()
    for trial, _, start_ms, duration_ms, _, _ in events.fixations:
        if trial is not None and (screens := events.trials[trial].screens):
            early[trial] += start_ms + duration_ms < screens[0][0]
            if start_ms > screens[0][0]:
                later.add(trial)
    return sum(early[trial] for trial in later)


def _areas_shown(source: Source, trial: _Trial) -> list[ias.Area]:
    screens = trial.screens
    if len(screens) > 1 and not source.options.period:
        raise InputError(
            f"{source.path}: trial {trial.name} has {len(screens)} sets of areas with the same "
            "ids; choose a screen with --period START_MESSAGE END_MESSAGE"
        )
    end = [*trial.period_ms, math.inf, math.inf][1]
    begun = [areas for time, areas in screens if time < end] or [areas for _, areas in screens[:1]]
    return list(begun[-1].values()) if begun else []


def _periods(trials: list[_Trial]) -> pl.DataFrame:
    """Each trial's `_from` and `_to`: null without the first message, open without the last."""
    return pl.DataFrame(
        [[*trial.period_ms, math.inf][:2] if trial.period_ms else [None, None] for trial in trials],
        {"_from": pl.Float64, "_to": pl.Float64},
        orient="row",
    )


def _within_period(
    source: Source, trials: list[_Trial], fixations: pl.DataFrame, notes: list[str]
) -> pl.DataFrame:
    """The fixations between the period's two messages, cut to fit."""
    for place, message in enumerate(source.options.period or ()):
        lacking = sum(len(trial.period_ms) <= place for trial in trials)
        if lacking == len(trials):
            raise InputError(f"{source.path}: no trial has the message {message!r}; check --period")
        if lacking:
            notes.append(
                f"{source.path}: {count(lacking, 'trial')} without the message {message!r}"
            )
    start = pl.max_horizontal("start_ms", "_from")
    end = pl.min_horizontal(pl.col("start_ms") + pl.col("duration_ms"), "_to")
    inside = (
        fixations.join(
            _periods(trials).with_columns(trial=pl.int_range(pl.len())),
            "trial",
            maintain_order="left",
        )
        .filter(pl.col("_from").is_not_null() & (end > start))
        .with_columns(start_ms=start, duration_ms=end - start)
        .drop("_from", "_to")
    )
    notes.append(
        f"{source.path}: {count(len(fixations) - len(inside), 'fixation')} outside the period"
    )
    return inside


def _samples(
    source: Source, stretches: list[Stretch], ids: pl.Series, periods: pl.DataFrame
) -> pl.DataFrame:
    samples = asc_lines.read_samples(source, stretches, ids)
    if source.options.period and len(samples):
        samples = samples.join(periods.with_columns(ids), "trial", maintain_order="left")
        samples = samples.filter(pl.col("time_ms").is_between("_from", "_to", closed="left"))
    return samples.drop("_from", "_to", strict=False)
