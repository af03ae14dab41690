"""A lab's own readers: the table that `foveal gaze measures` writes, as passages to train on."""

import zlib
from itertools import pairwise
from pathlib import Path

import polars as pl

from foveal.errors import InputError
from foveal.gaze import read_measures
from foveal.gaze.features import join_labels, texts
from foveal.text.language import why_unscored
from foveal.text.segment import segment
from foveal.training.corpora.gaze import GazePassage, Readers, passages_of
from foveal.training.corpora.splits import Split, wording

_SAME_TEXT = 0.5  # the share of word pairs that two versions of one item have in common
_HELD_OUT = 5  # one text in so many


def lab_passages(path: str | Path, readers: Readers = "native") -> list[GazePassage]:
    """Mean gaze on each distinct English text of a table of measures, or of a recording.

    Means follow the other corpora: a skip is a word never fixated and counts as 0 ms, and first
    pass starts at a word's first fixation. Trials without any fixation are left out, and an area
    of several words has no values. A fifth of the texts is held out as "dev"; versions of one
    item stay on the same side.
    """
    path = Path(path)
    table = read_measures(path)
    table = table.filter(pl.col("total_ms").sum().over("reader", "trial") > 0)
    if "eye" in table.columns:
        table = table.filter(
            pl.col("eye").eq_missing(pl.col("eye").first().over("reader", "trial"))
        )
    means = {
        "total_ms": pl.col("total_ms").mean(),
        "skip_probability": (pl.col("total_ms") == 0).mean(),
    }
    for measure, any_pass in (
        ("first_pass_ms", "first_run_ms"),
        ("go_past_ms", "regression_path_ms"),
    ):
        known = [
            n for n in (any_pass, measure) if n in table.columns and table[n].is_not_null().any()
        ]
        if known:
            means[measure] = pl.when(pl.col("total_ms") == 0).then(0).otherwise(known[0]).mean()

    frames = []
    keys: list[str] = []
    for labels, rows in texts(table).items():
        text, _ = join_labels(labels)
        if why_unscored(segment(text)) or sum(map(len, labels)) < 1.5 * len(labels):
            continue  # not English, or areas that are single letters
        tokens = pl.Series(
            "token", [join_labels([label])[0].split() for label in labels], pl.List(pl.String)
        )
        words = (
            table[rows.ravel()]
            .group_by(_place=pl.int_range(pl.len()) % len(labels), maintain_order=True)
            .agg(**means)
            .select(tokens, pl.when(tokens.list.len() == 1).then(pl.col(list(means))))
        )
        words = words.explode("token").drop_nulls("token").with_row_index("position")
        keys.append(f"{len(keys) + 1}: {text}")
        frames.append(words.with_columns(passage=pl.lit(keys[-1])))
    if not frames:
        raise InputError(f"{path} has no fixated English text whose areas are words")
    return passages_of("lab", readers, pl.concat(frames), _splits(keys))


def _splits(keys: list[str]) -> dict[str, Split]:
    """Hold out whole families of near-identical texts, such as the conditions of an item."""
    pairs = []
    for key in keys:
        words = wording(key.partition(": ")[2]).split()
        pairs.append(set(pairwise(words)))
    families: list[list[int]] = []
    for number, own in enumerate(pairs):
        related = [
            family
            for family in families
            if any(len(own & pairs[n]) >= _SAME_TEXT * min(len(own), len(pairs[n])) for n in family)
        ]
        families = [family for family in families if family not in related]
        families.append([number, *(n for family in related for n in family)])
    families.sort(
        key=lambda family: min(zlib.crc32(keys[n].partition(": ")[2].encode()) for n in family)
    )
    held = max(len(families) // _HELD_OUT, len(families) > 1)
    return {
        keys[number]: "dev" if place < held else "train"
        for place, family in enumerate(families)
        for number in family
    }
