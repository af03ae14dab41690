"""Verdicts as lines for people, for editors and for GitHub."""

import os
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from foveal.gate.verdicts import Finding, Verdict
from foveal.text.inert import for_terminal

_QUOTED_CHARACTERS = 100
_NAMES_SHOWN = 10


def inert(line: str) -> str:
    """`line`, so that neither a terminal nor a CI runner takes part of it for a command."""
    line = for_terminal(line).replace("##[", "## [").replace("##vso[", "## vso[")
    return f"./{line}" if line.startswith("::") else line


def _describe(finding: Finding) -> str:
    quoted = textwrap.shorten(finding.text, _QUOTED_CHARACTERS, placeholder=" …")
    slow = f"; slowest: {', '.join(finding.slow_words)}" if finding.slow_words else ""
    return f'hard sentence ({finding.cefr}, {finding.word_count} words{slow}): "{quoted}"'


def text_lines(verdict: Verdict) -> Iterator[str]:
    """A failed file's level, then `path:line:column: ...` for each of its hardest sentences."""
    if verdict.status == "failed":
        yield inert(f"{verdict.path}: {verdict.reason}")
    for finding in verdict.findings:
        place = f":{finding.line}:{finding.column}" if finding.line else ""
        yield inert(f"{verdict.path}{place}: {_describe(finding)}")


def github_lines(verdict: Verdict) -> Iterator[str]:
    """Workflow commands that GitHub Actions shows as annotations."""
    file = Path(verdict.path)
    if file.is_relative_to(Path.cwd()):
        file = Path(os.path.relpath(file))
    if verdict.status == "error":
        yield _annotation(verdict.reason or "", file=file.as_posix(), title="Not checked")
    for finding in verdict.findings:
        one_line = finding.line == finding.end_line  # columns may not span lines
        yield _annotation(
            f"The file's {verdict.reason}. A {_describe(finding)}",
            file=file.as_posix(),
            line=finding.line,
            col=finding.column,
            endLine=finding.end_line if not one_line else None,
            endColumn=finding.end_column if one_line else None,
            title="Hard to read",
        )


def _annotation(message: str, **properties: object) -> str:
    def escape(value: object, marks: str) -> str:
        return inert(str(value)).translate({ord(mark): f"%{ord(mark):X}" for mark in marks})

    given = [f"{key}={escape(value, '%:,')}" for key, value in properties.items() if value]
    return f"::error {','.join(given)}::{escape(message, '%')}"


def summary_lines(verdicts: Sequence[Verdict]) -> Iterator[str]:
    """What was skipped or passed without a whole score, and the count of each outcome."""
    groups = defaultdict(list)
    for verdict in verdicts:
        if verdict.status in ("skipped", "passed") and verdict.reason:
            groups[f"{verdict.status.title()} ({verdict.reason})"].append(verdict.path)
    for label, paths in groups.items():
        more = f" and {len(paths) - _NAMES_SHOWN} more" if len(paths) > _NAMES_SHOWN else ""
        yield inert(f"{label}: {', '.join(paths[:_NAMES_SHOWN])}{more}")
    counts = Counter(verdict.status for verdict in verdicts)
    yield (
        f"{counts['passed']} passed, {counts['failed']} too hard, {counts['skipped']} skipped, "
        f"{counts['error']} could not be checked"
    )
