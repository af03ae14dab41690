"""Scores each selected file and holds it to the limits."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from foveal.errors import InputError
from foveal.gate.ignores import text_to_check
from foveal.gate.selection import Selection
from foveal.gate.settings import Settings, absolute
from foveal.readability.results import Document, Sentence
from foveal.readability.scales import CEFR_LEVELS
from foveal.readability.scorer import Scorer, load_scorer
from foveal.text.files import Prose
from foveal.text.language import NO_PROSE

_FEWEST_WORDS = 5  # a heading of one rare word has a high level, and little to rewrite
_LEVELS_BELOW = 1.5  # a sentence this much easier than the hardest is not what fails its file
_SLOW_WORDS = 3


@dataclass(frozen=True)
class Finding:
    """One of a failed file's hardest sentences. Word and PDF files have no lines or columns."""

    line: int | None
    column: int | None
    end_line: int | None
    end_column: int | None
    text: str
    cefr: str
    cefr_value: float
    word_count: int
    slow_words: list[str]


@dataclass(frozen=True)
class Verdict:
    """What became of a file, or of a folder that was skipped or held nothing to check."""

    path: str
    status: Literal["passed", "failed", "skipped", "error"]
    reason: str | None = None
    grade: float | None = None
    cefr: str | None = None
    findings: list[Finding] = field(default_factory=list)


def check(
    paths: Sequence[Path], settings: Settings, read: Callable[[Path, str | None], Prose]
) -> Iterator[Verdict]:
    """A verdict for every document at or under `paths`, once each. `read` gives a file's prose."""
    selection, scorer = Selection(settings), load_scorer(settings.model, settings.device)
    seen: set[tuple[Path, bool]] = set()
    for argument in paths:
        selected = False
        for path, reason in selection.expand(argument):
            selected |= reason is None or path == argument
            if (key := (absolute(path), reason is None)) in seen:
                continue
            seen.add(key)
            if reason:
                yield Verdict(str(path), "skipped", reason)
                continue
            try:
                yield _judge(str(path), read(path, settings.encoding), settings, scorer)
            except InputError as error:
                yield Verdict(str(path), "error", str(error).removeprefix(f"{path}: "))
        if not selected:
            yield Verdict(str(argument), "error", "holds no document to check")


def _judge(path: str, prose: Prose, settings: Settings, scorer: Scorer) -> Verdict:
    text = text_to_check(prose)
    if text is None or (prose.text.strip() and not text.strip()):
        return Verdict(path, "skipped", "ignored by a comment")
    document = scorer.score(text)
    if document.grade is None or document.cefr is None:
        if document.unscored == NO_PROSE:
            return Verdict(path, "passed", NO_PROSE)
        raise InputError(f"is {document.unscored}, so it cannot be checked; exclude it")
    grade, excesses = document.grade, []
    if settings.max_grade is not None and grade > settings.max_grade:
        excesses.append(f"grade {grade} is above the limit of {settings.max_grade:g}")
    if settings.max_cefr and CEFR_LEVELS.index(document.cefr) > CEFR_LEVELS.index(
        settings.max_cefr
    ):
        excesses.append(f"level {document.cefr} is above the limit of {settings.max_cefr}")
    if not excesses:
        return Verdict(path, "passed", prose.unread, grade, document.cefr)
    findings = [_finding(each, prose) for each in _hardest(document, settings.sentences)]
    return Verdict(path, "failed", ", and ".join(excesses), grade, document.cefr, findings)


def _hardest(document: Document, count: int) -> list[Sentence]:
    """Up to `count` sentences, the hardest first."""
    ranked = document.hardest_sentences(document.sentence_count)
    ranked = [
        sentence for sentence in ranked if len(sentence.word_texts) >= _FEWEST_WORDS
    ] or ranked
    return [s for s in ranked[:count] if s.cefr_value >= ranked[0].cefr_value - _LEVELS_BELOW]


def _finding(sentence: Sentence, prose: Prose) -> Finding:
    line, column = prose.locate(sentence.start) or (None, None)
    end_line, end_column = prose.locate(sentence.end - 1) or (None, None)
    slowest = sorted(sentence.words, key=lambda word: word.learner.total_ms, reverse=True)
    slow_words = list(dict.fromkeys(word.text for word in slowest if word.reasons))
    return Finding(
        line,
        column,
        end_line,
        end_column,
        " ".join(sentence.text.split()),
        sentence.cefr,
        sentence.cefr_value,
        len(sentence.words),
        slow_words[:_SLOW_WORDS],
    )
