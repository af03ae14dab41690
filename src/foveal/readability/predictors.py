"""Adds what foveal knows of each word to a table of gaze measures, for a regression model."""

import warnings
from collections.abc import Sequence
from itertools import islice, repeat
from pathlib import Path

import numpy as np
import polars as pl

from foveal.gaze import GazeWarning
from foveal.gaze.features import join_labels, texts
from foveal.gaze.schema import count
from foveal.parsing import Token, parse_many
from foveal.readability.results import Document, Gaze
from foveal.readability.scorer import score_many

_SURPRISALS = ("surprisal", "syntactic_surprisal", "lexical_surprisal")
# Each column, and how the words of an area that holds several are pooled.
_COLUMNS = {
    "sentence": pl.first,
    "letters": pl.sum,
    "zipf": pl.mean,
    **{f"{name}_bits": pl.sum for name in _SURPRISALS},
    "ambiguity_bits": pl.last,
    **{
        f"predicted_{readers}_{measure}": pl.sum if measure.endswith("_ms") else pl.min
        for readers in ("native", "learner")
        for measure in Gaze._fields
    },
}
PREDICTORS = tuple(_COLUMNS)


def add_predictors(
    table: pl.DataFrame, model: str | Path = "default", *, parse: bool = True
) -> pl.DataFrame:
    """`table`, from `foveal.gaze.measures`, with the columns `PREDICTORS`.

    A trial's labels are read as one text, and each distinct text is scored once. An area of
    several words gets their summed times, letters and surprisal, and their mean frequency. The
    columns are null for an area without a word, and for a text that is not English prose. A
    column of the table that has one of these names gets the prefix `variable_`. Without
    `parse`, which takes most of the time, surprisal and ambiguity are null.
    """
    readings = texts(table)
    spelled = [join_labels(labels) for labels in readings]
    documents = list(score_many((text for text, _ in spelled), model=model))
    sentences = (sentence.text for document in documents for sentence in document.sentences)
    parses = (parsed.words for parsed in parse_many(sentences)) if parse else repeat(())
    values = np.full((len(table), len(PREDICTORS)), np.nan)
    for rows, (_, starts), document in zip(readings.values(), spelled, documents, strict=True):
        if not document.unscored:
            words = _words(document, list(islice(parses, len(document.sentences))))
            area = np.searchsorted(starts, [word.start for word in document.words], "right") - 1
            pooled = words.group_by(area=pl.Series(area)).agg(
                pool(c) for c, pool in _COLUMNS.items()
            )
            values[rows[:, pooled["area"].to_numpy()]] = pooled.select(PREDICTORS).to_numpy()
    if reasons := [document.unscored for document in documents if document.unscored]:
        warnings.warn(
            f"no predictors for {len(reasons):,} of {count(len(documents), 'text')} ({reasons[0]})",
            GazeWarning,
            stacklevel=2,
        )
    added = pl.DataFrame(values.round(3), list(PREDICTORS), orient="row").fill_nan(None)
    table = table.rename({name: f"variable_{name}" for name in PREDICTORS}, strict=False)
    return table.hstack(added.cast({"sentence": pl.Int64, "letters": pl.Int64}))


def _words(document: Document, parses: Sequence[Sequence[Token]]) -> pl.DataFrame:
    """`PREDICTORS` for each word of a document."""
    rows = []
    for number, (sentence, tokens) in enumerate(zip(document.sentences, parses, strict=True), 1):
        parsed = {sentence.start + token.start: token for token in tokens}
        for word in sentence.words:
            token = parsed.get(word.start)
            bits = [getattr(token, name, np.nan) for name in (*_SURPRISALS, "ambiguity")]
            facts = word.facts
            rows.append((number, facts.letters, facts.zipf, *bits, *word.native, *word.learner))
    return pl.DataFrame(np.array(rows, float), list(PREDICTORS), orient="row")
