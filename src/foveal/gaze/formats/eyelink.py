"""EyeLink `.asc` files: fixations, trials, their variables and their areas."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import polars as pl

from foveal.errors import InputError
from foveal.gaze import schema
from foveal.gaze.assignment import Floats, assign
from foveal.gaze.formats import asc_lines, columns, ias
from foveal.gaze.formats.asc_lines import Stretch
from foveal.gaze.formats.source import Source
from foveal.gaze.recording import Recording, assemble
from foveal.gaze.schema import TRIAL, count
from foveal.text.tables import Table, text_of

_SIGNATURE = re.compile(
    r"^(\*\* (CONVERTED FROM|TYPE: EDF)|MSG[ \t]+\d"
    r"|[SE]FIX[ \t]+[LR]\b|START[ \t]+\d+.*(LEFT|RIGHT))",
    re.MULTILINE,
)
_MESSAGE = re.compile(r"MSG\s+(\S+)\s+(?:([-+]?[0-9]{1,9})\s+(?=\S))?(.*)")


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
        self.stretches = [Stretch(0, None, ())]
        self.screens_px: dict[str, tuple[float, float]] = {}
        self.missing_files: list[str] = []
        self.recording = False
        self._open: int | None = None
        self._eyes: tuple[str, ...] = ()
        self._offset = 0
        self._early = _Trial("", 0)  # takes the messages that come before the first trial
        self._finder = ias.Finder(source)

    def take(self, offset: int, line: str) -> None:
        """Note one line. Raises `ValueError` or `LookupError` if it is not whole."""
        self._offset = offset
        if line[0] == "M":
            self._message(line)
        else:
            self._block(line.split())

    def _mark(self) -> None:
        if self.stretches[-1][1:] != (self._open, self._eyes):
            self.stretches.append(Stretch(self._offset, self._open, self._eyes))

    def trials_of(self, offsets: list[int], start_ms: Floats) -> pl.Series:
        """The number of each fixation's trial: where it starts, or else where it ends.

        Its line is written when it ends, which may be after its trial has.
        """
        stretch = np.searchsorted([s.offset for s in self.stretches], offsets, "right") - 1
        numbers = np.array([-1 if s.trial is None else s.trial for s in self.stretches])
        trial, latest = numbers[stretch], np.maximum.accumulate(numbers)[stretch]
        spans = np.array([*((t.start_ms, t.end_ms) for t in self.trials), (0, 0)])
        for back in (2, 1, 0):
            earlier = np.maximum(latest - back, -1)
            within = (spans[earlier, 0] <= start_ms) & (start_ms < spans[earlier, 1])
            trial = np.where(within, earlier, trial)
        return pl.Series("trial", trial).replace(-1, None)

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
            self._mark()

    def _begin(self, name: str, time: float) -> None:
        self._end(time)
        trial = _Trial(name, time) if self.trials else self._early
        trial.name, trial.start_ms = name, time
        self._open = len(self.trials)
        self.trials.append(trial)
        self._mark()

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
            self._mark()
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
            area = ias.parse(text)
            by_id = {area[0]: area}
        elif (found := self._finder.areas(stored := text.split(None, 1)[1])) is not None:
            by_id = found
        else:
            self.missing_files.append(stored)
            return
        shown = trial.screens[-1][1] if trial.screens else None
        if shown is None or (shown and any(shown.get(k, a) != a for k, a in by_id.items())):
            trial.screens.append((time, dict(by_id)))
        else:
            shown.update(by_id)


def read(source: Source) -> Recording:
    fixation_lines, other_lines = asc_lines.event_lines(source)
    fixations = asc_lines.read_fixations(source, fixation_lines)
    events = _read_events(source, other_lines)
    start_ms = fixations["start_ms"].to_numpy()
    fixations = fixations.with_columns(events.trials_of(list(fixation_lines), start_ms))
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

    if source.options.period:
        fixations = _within_period(source, events.trials, fixations, notes)
    early = 0 if source.options.period else _before_the_text(events.trials, fixations)
    fixations = fixations.with_columns(reader=reader, trial=ids.gather(fixations["trial"]))

    shown = [_areas_shown(source, trial) for trial in events.trials]
    owners = pl.Series([len(areas) for areas in shown], dtype=pl.Int64)
    areas = ias.to_frame([area for areas in shown for area in areas])
    if len(areas):
        areas = areas.with_columns(
            reader=reader, trial=ids.repeat_by(owners).explode().drop_nulls()
        )
        fixations = assign(fixations, areas)
        if early:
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


def _read_events(source: Source, lines: asc_lines.Lines) -> _Events:
    encoding = None if b"\0" in source.head_bytes else source.options.encoding
    text = text_of(source.path, b"\n".join(lines.values()), encoding)
    named = re.search(r"^MSG\s+\S+\s+([-+]?\d+\s+)?TRIALID\b", text, re.MULTILINE) is not None
    events = _Events(source, named)
    if not named and not re.search(r"^START", text, re.MULTILINE):
        events.take(0, "START -inf")
        events.recording = False
    for offset, line in zip(lines, text.split("\n"), strict=False):
        try:
            events.take(offset, line)
        except InputError:
            raise
        except (ValueError, LookupError):
            asc_lines.refuse(source, offset, asc_lines.DAMAGED)
    return events


def _before_the_text(trials: list[_Trial], fixations: pl.DataFrame) -> int:
    """Fixations that precede their trial's areas, in trials that name these while recording."""
    onsets = np.array([*(t.screens[0][0] if t.screens else np.nan for t in trials), np.nan])
    trial, start = fixations["trial"].fill_null(-1).to_numpy(), fixations["start_ms"].to_numpy()
    timely = np.zeros(len(onsets), bool)
    timely[trial[start > onsets[trial]]] = True
    ended = start + fixations["duration_ms"].to_numpy() < onsets[trial]
    return int((ended & timely[trial]).sum())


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
