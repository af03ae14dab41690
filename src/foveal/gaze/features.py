"""Gaze features of whole texts and of sentences, from a table of word measures."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from foveal.errors import InputError
from foveal.gaze.assignment import Ints
from foveal.gaze.schema import BOX, SCANPATH
from foveal.gaze.word_measures import IDENTITY, MEASURES

# Feature: the word measure that it pools, and how.
_POOLED = {
    "first_fixation_ms": ("earliest_fixation_ms", "mean"),
    "second_fixation_ms": ("second_fixation_ms", "mean"),
    "last_fixation_ms": ("last_fixation_ms", "mean"),
    "dwell_time_ms": ("total_ms", "mean"),
    "fixation_count": ("fixation_count", "sum"),
    "is_regression": ("regression_out_count", "areas"),
    "is_regression_full": ("regression_out_full_count", "areas"),
    "regression_count": ("regression_out_full_count", "sum"),
    "regression_time_ms": ("regression_path_ms", "mean"),
    "skip_count": ("skipped", "sum"),
    "run_count": ("run_count", "sum"),
}
TEXT_FEATURES = tuple(_POOLED)
_SENTENCE_MEASURES = ("first_pass_ms", "go_past_ms", "rereading_ms", "total_ms")


def text_features(table: pl.DataFrame, *, per_area: bool = False) -> pl.DataFrame:
    """The 11 gaze features of Mathias et al. (2018), one row for each reader, trial and eye.

    `table` comes from `measures`, under either convention. A duration is the mean over the areas
    that have it (all areas for dwell time, where a skip is 0). A count is a sum, divided by the
    number of areas if `per_area` is set. A feature whose measure the table lacks is null.
    `area_count`, `fixated_area_count` and the trial's variables follow.
    """
    keys = _keys(table)
    absent = {measure for measure, _ in _POOLED.values()} - set(table.columns)
    table = table.with_columns(**dict.fromkeys(absent, pl.lit(None, pl.Float64)))
    features = {}
    for feature, (measure, pooling) in _POOLED.items():
        values = pl.col(measure)
        if pooling == "mean":
            features[feature] = values.mean()
            continue
        count = (values > 0 if pooling == "areas" else values).sum()
        features[feature] = pl.when(values.count() > 0).then(
            count / pl.len() if per_area else count
        )
    return table.group_by(keys, maintain_order=True).agg(
        **features,
        area_count=pl.len(),
        fixated_area_count=(pl.col("total_ms") > 0).sum(),
        **{name: pl.col(name).first() for name in _variables(table, keys) if name not in features},
    )


def sentence_means(table: pl.DataFrame) -> pl.DataFrame:
    """Mean times per area in each sentence, as in González-Garduño and Søgaard (2018).

    One row for each reader, trial, eye and `sentence` (from 1), with its `text`, `area_count`
    and the means of first-pass, go-past, rereading and total time. A skip counts as 0.
    """
    keys = _keys(table)
    means = {
        name: pl.when(table[name].is_not_null().any() & (pl.col("total_ms").count() > 0)).then(
            pl.col(name).fill_null(0).mean()
        )
        for name in _SENTENCE_MEASURES
        if name in table.columns
    }
    variables = [name for name in _variables(table, keys) if name not in ("sentence", "text")]
    return (
        table.with_columns(sentence=sentence_numbers(table))
        .group_by(*keys, "sentence", maintain_order=True)
        .agg(
            text=pl.col("label").str.join(" "),
            area_count=pl.len(),
            **means,
            **{name: pl.col(name).first() for name in variables},
        )
    )


def sentence_numbers(table: pl.DataFrame) -> pl.Series:
    """For each row, which sentence of its trial the area starts in, from 1."""
    from foveal.text.segment import segment

    numbers = np.ones(len(table), np.int64)
    for labels, places in texts(table).items():
        text, starts = join_labels(labels)
        ends = [sentence.end for sentence in segment(text).sentences[:-1]]
        numbers[places] = np.searchsorted(ends, starts, "right") + 1
    return pl.Series("sentence", numbers)


def texts(table: pl.DataFrame) -> dict[tuple[str, ...], Ints]:
    """Each distinct sequence of labels, with its rows in `table`: readings × areas."""
    readings = (
        table.select(*_keys(table), pl.col("label").fill_null(""))
        .with_row_index("_row")
        .group_by(_keys(table), maintain_order=True)
        .agg("label", "_row")
    )
    found: dict[tuple[str, ...], list[list[int]]] = {}
    for labels, rows in readings.select("label", "_row").iter_rows():
        found.setdefault(tuple(labels), []).append(rows)
    return {labels: np.array(rows) for labels, rows in found.items()}


def join_labels(labels: Iterable[str]) -> tuple[str, Ints]:
    """The text that areas spell, and where each starts in it.

    Underscores stand for spaces, which an interest-area file cannot hold in a label.
    """
    words = [" ".join(label.replace("_", " ").split()) for label in labels]
    lengths = np.array([len(word) + 1 for word in words], np.int64)
    return " ".join(words), np.cumsum(lengths) - lengths


def _keys(table: pl.DataFrame) -> list[str]:
    if not {"reader", "trial", "label", "total_ms"} <= set(table.columns):
        raise InputError(
            "this needs a table from foveal.gaze.measures, with its label and total_ms"
        )
    return [key for key in SCANPATH if key in table.columns]


def _variables(table: pl.DataFrame, keys: list[str]) -> list[str]:
    """The columns beyond foveal's own that have one value in each trial."""
    extra = [name for name in table.columns if name not in {*IDENTITY, *MEASURES, *BOX}]
    spread = table.group_by(keys).agg(pl.col(extra).n_unique())
    return [name for name in extra if (spread[name] == 1).all()]
