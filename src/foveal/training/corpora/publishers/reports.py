"""Corpora released as one row for each reader and word: GECO, Provo and OneStop."""

from pathlib import Path

import polars as pl

from foveal.errors import InputError
from foveal.text.tables import Table, name_key, read_table, sniff

# Above this size only the needed columns are read: OneStop's report has gigabytes of others.
LARGE_FILE_BYTES = 300_000_000

_DATA_VIEWER = {
    "token": "IA_LABEL",
    "position": "IA_ID",
    "first_run": "IA_FIRST_RUN_DWELL_TIME",
    "regression_path": "IA_REGRESSION_PATH_DURATION",
    "total": "IA_DWELL_TIME",
    "skip": "IA_SKIP",
}
_GECO = {
    "token": "WORD",
    "position": "WORD_ID_WITHIN_TRIAL",
    "first_run": "WORD_GAZE_DURATION",
    "regression_path": "WORD_GO_PAST_TIME",
    "total": "WORD_TOTAL_READING_TIME",
    "skip": "WORD_SKIP",
}


def word_means(rows: pl.DataFrame) -> pl.DataFrame:
    """Means over readers: passage, position, token, and four times in milliseconds.

    `rows` has reader, passage, position, token, and Data Viewer's first_run, regression_path,
    total and skip. An unfixated word counts as 0. So do first pass and go-past for a word that
    was skipped at first, though Data Viewer fills them from the later visit. Rereading is the time
    on a word after its first run. A passage with no fixation by a reader was not recorded.
    """
    first_run, path, total = (
        pl.col(c).fill_null(0) for c in ("first_run", "regression_path", "total")
    )
    on_first_pass = pl.col("skip").cast(pl.Float64).fill_null(1) == 0
    return (
        rows.filter(total.sum().over("reader", "passage") > 0)
        .filter((first_run == 0) | pl.col("total").is_not_null())  # else the total was lost
        .group_by("passage", "position")
        .agg(
            pl.col("token").fill_null("").mode().min(),
            first_pass_ms=(first_run * on_first_pass).mean(),
            go_past_ms=(path * on_first_pass).mean(),
            rereading_ms=(total - first_run).mean(),
            total_ms=total.mean(),
        )
        .sort("passage", "position")
    )


def read_geco(path: Path) -> pl.DataFrame:
    """`word_means` by screen, of `MonolingualReadingData.xlsx` or `L2ReadingData.xlsx`."""
    table = _read(path, [*_GECO.values(), "PP_NR", "PART", "TRIAL", "LANGUAGE"])
    if language := table.find("LANGUAGE"):
        other = table.text(language).str.to_lowercase() != "english"
        table.refuse(other.fill_null(False), language, "is not English (L1ReadingData is Dutch)")
    return _means(table, _GECO, "PP_NR", _key(table, "PART", "TRIAL"))


def read_provo(path: Path) -> pl.DataFrame:
    """`word_means` by text, of `Provo_Corpus-Eyetracking_Data.csv`."""
    table = _read(path, [*_DATA_VIEWER.values(), "Participant_ID", "Text_ID"])
    return _means(table, _DATA_VIEWER, "Participant_ID", _key(table, "Text_ID"))


def read_onestop(path: Path) -> pl.DataFrame:
    """`word_means` of ordinary first readings in `ia_Paragraph.csv`.

    A passage is named "article/paragraph", so that an article's versions can be kept together.
    """
    article, paragraph = ("article_batch", "article_id"), ("paragraph_id", "difficulty_level")
    special = ("practice_trial", "repeated_reading_trial", "question_preview")
    table = _read(path, [*_DATA_VIEWER.values(), "participant_id", *article, *paragraph, *special])
    for column in filter(None, map(table.find, special)):
        flags = table.text(column).str.to_lowercase().str.strip_suffix(".0").fill_null("")
        table.refuse(~flags.is_in(["true", "false", "1", "0"]), column, "is not True or False")
        table = table.filter(flags.is_in(["false", "0"]))
    passage = _key(table, *article) + "/" + _key(table, *paragraph)
    return _means(table, _DATA_VIEWER, "participant_id", passage)


def _read(path: Path, columns: list[str]) -> Table:
    if path.suffix.lower() == ".csv" and path.stat().st_size > LARGE_FILE_BYTES:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            layout = sniff(file.read(1 << 20), columns)
        if layout and layout.header_line == 0:
            keys = set(map(name_key, columns))
            wanted = [n for n, name in enumerate(layout.names) if name_key(name) in keys]
            try:
                frame = pl.read_csv(
                    path, columns=wanted, separator=layout.separator, infer_schema=False
                )
                return Table(
                    path, frame, pl.int_range(2, frame.height + 2, eager=True), layout.separator
                )
            except pl.exceptions.PolarsError:
                pass  # the slower reader copes, or names the line
    return read_table(path, expect=columns)


def _key(table: Table, *names: str) -> pl.Series:
    columns = [table.require(name) for name in names]
    for column in columns:
        table.refuse(table.frame[column].is_null(), column, "must name the passage or reader")
    return table.frame.select(
        pl.concat_str(pl.col(columns).str.strip_chars(), separator="-")
    ).to_series()


def _means(table: Table, names: dict[str, str], reader: str, passage: pl.Series) -> pl.DataFrame:
    columns = {ours: table.require(theirs) for ours, theirs in names.items()}
    rows = {"reader": _key(table, reader), "passage": passage}
    rows["token"] = table.text(columns.pop("token"))
    rows["position"] = table.numbers(columns.pop("position"), required=True).cast(pl.Int64)
    for ours, theirs in columns.items():
        rows[ours] = table.numbers(theirs)
        table.refuse(rows[ours] < 0, theirs, "is negative")
    words = word_means(pl.DataFrame(rows))
    if words.is_empty():
        raise InputError(f"{table.path} holds no reading times")
    return words
