"""Word-level gaze, as means over readers: GECO, MECO, UCL and ZuCo.

A skip is a word that was never fixated, and counts as 0 ms. First pass is the first run of
fixations on a word, whenever it came: the native corpora here record no other kind.
"""

from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl

from foveal.readability.outputs import GAZE_MEASURES as MEASURES
from foveal.text.segment import Segments
from foveal.training.corpora.files import corpus_file, read_columns
from foveal.training.corpora.splits import Split, split_of, wording

Readers = Literal["native", "learner"]

_MECO_SPLITS: dict[int, Split] = {2: "dev", 6: "dev", 4: "test", 8: "test", 12: "test"}
_TOTALS = (
    pl.col("total").mean().alias("total_ms"),
    (pl.col("total") == 0).mean().alias("skip_probability"),
)


@dataclass(frozen=True)
class GazePassage:
    """A passage as its readers saw it, split at spaces, with their mean gaze on each token."""

    corpus: str
    readers: Readers
    key: str
    tokens: tuple[str, ...]
    measures: np.ndarray  # [tokens, MEASURES]; NaN where the corpus lacks the value
    split: Split

    @property
    def text(self) -> str:
        return " ".join(self.tokens)


def token_of_each_word(passage: GazePassage, segments: Segments) -> np.ndarray:
    """For each word of `passage.text`, which of the corpus's tokens holds it."""
    ends = list(accumulate(len(token) + 1 for token in passage.tokens))
    return np.searchsorted(ends, [start for start, _ in segments.words], "right")


def passages_of(
    corpus: str, readers: Readers, words: pl.DataFrame, splits: dict[str, Split]
) -> list[GazePassage]:
    """Passages from a table of `passage`, `position`, `token` and any of the `MEASURES`."""
    words = words.with_columns(pl.lit(None).alias(m) for m in MEASURES if m not in words.columns)
    return [
        GazePassage(
            corpus,
            readers,
            str(key),
            tuple(token.strip() for token in rows["token"]),
            rows.select(pl.col(MEASURES).cast(pl.Float32)).to_numpy(),
            splits[str(key)],
        )
        for (key,), rows in words.sort("passage", "position").group_by(
            "passage", maintain_order=True
        )
    ]


def _readers_files(data: Path, folder: str, columns: dict[str, type]) -> pl.DataFrame:
    """All files of a folder, with the name of each in `file`."""
    paths = sorted(corpus_file(data, f"gaze/{folder}").glob("*.csv*"))
    return pl.concat(read_columns(p, columns).with_columns(file=pl.lit(p.name)) for p in paths)


def geco(data: Path) -> list[GazePassage]:
    """Natives reading a novel, by screen. Five screens in a row share a split."""
    columns = {"": int, "uniform_id": str, "trialid": int, "sentnum": int, "ianum": str, "ia": str}
    first = (
        _readers_files(data, "geco_l1/first_pass", columns | {"dur": float})
        .sort("uniform_id", "")
        .with_columns(passage=pl.format("{}-{}", "trialid", "sentnum"), token=pl.col("ia"))
        .with_columns(position=pl.int_range(pl.len()).over("uniform_id", "passage"))
    )
    # Only some readers' files keep GECO's word ids. The others join where the word agrees.
    place = ["passage", "position", "token"]
    words = first.filter(pl.col("uniform_id") == "pp22").select(*place, word_id_orig="ianum")
    first_pass = (
        first.filter(pl.col("dur").sum().over("uniform_id", "passage") > 0)
        .group_by(place)
        .agg(first_pass_ms=pl.col("dur").mean())
    )
    screen = pl.col("word_id_orig").str.extract(r"^(\d+-\d+)")
    totals = (
        _readers_files(data, "geco_l1/total", {"word_id_orig": str, "TRT": float})
        .rename({"TRT": "total"})
        .filter(pl.col("total").sum().over("file", screen) > 0)  # else it was not recorded
        .group_by("word_id_orig")
        .agg(*_TOTALS)
    )
    words = words.join(first_pass, place, "left").join(totals, "word_id_orig", "left")
    splits = {
        key: split_of(f"{key.split('-')[0]}:{int(key.split('-')[1]) // 5}", 0.1, 0.15)
        for key in words["passage"].unique()
    }
    return passages_of("geco", "native", words, splits)


def _meco(corpus: str, readers: Readers, words: pl.DataFrame) -> list[GazePassage]:
    splits = {str(key): _MECO_SPLITS.get(key, "train") for key in words["passage"].unique()}
    return passages_of(corpus, readers, words, splits)


def meco_natives(data: Path) -> list[GazePassage]:
    """Natives reading 12 encyclopedic texts."""
    columns = {"trialid": int, "ianum": int, "ia": str, "firstrun_dur": float, "dur": float}
    words = (
        _readers_files(data, "meco_l1_en/readers", columns)
        .rename({"dur": "total"})
        .filter(pl.col("total").sum().over("file", "trialid") > 0)
        .group_by(passage="trialid", position="ianum")
        .agg(*_TOTALS, token=pl.col("ia").first(), first_pass_ms=pl.col("firstrun_dur").mean())
    )
    return _meco("meco_natives", "native", words)


def _meco_turkish(data: Path) -> pl.DataFrame:
    times = {"dur": float, "firstrun.dur": float, "firstrun.gopast": float}
    columns = {"itemid": int, "ianum": int, "ia": str} | times
    first, go_past = pl.col("firstrun.dur"), pl.col("firstrun.gopast")
    return (
        read_columns(corpus_file(data, "gaze/meco_l2/tr.csv.gz"), columns)
        .with_columns(first.fill_null(0), total=pl.col("dur").fill_null(0))
        # Go-past is 0 for a word first fixated late, which still took its first run to read.
        .with_columns(go_past=pl.max_horizontal(first, go_past))
        .group_by(passage="itemid", position="ianum")
        .agg(
            *_TOTALS,
            token=pl.col("ia").first(),
            first_pass_ms=first.mean(),
            go_past_ms=pl.col("go_past").mean(),
        )
    )


def meco_learners(data: Path) -> list[GazePassage]:
    """25 Turkish learners reading 12 expository texts."""
    return _meco("meco_learners", "learner", _meco_turkish(data))


def meco_learner_means(data: Path) -> list[GazePassage]:
    """The same texts and splits, read by learners of eight other first languages.

    Each language covers different words, so each is first brought to the Turkish readers' speed.
    """
    turkish = _meco_turkish(data)
    columns = {"itemid": int, "ianum": int, "total_rt": float, "gaze_rt": float, "context": str}
    place = ["passage", "position"]
    means = (
        _readers_files(data, "meco_l2/means", columns)
        .filter(pl.col("context") == "long", ~pl.col("file").str.starts_with("tr"))
        .rename({"itemid": "passage", "ianum": "position"})
        .join(turkish, place)
        .with_columns(
            pl.col(theirs) * (pl.col(ours).mean() / pl.col(theirs).mean()).over("file")
            for theirs, ours in (("total_rt", "total_ms"), ("gaze_rt", "first_pass_ms"))
        )
        .group_by(place)
        .agg(total_ms=pl.col("total_rt").mean(), first_pass_ms=pl.col("gaze_rt").mean())
    )
    words = turkish.select(*place, "token").join(means, place, "left")
    return _meco("meco_learner_means", "learner", words)


def _sentences(corpus: str, words: pl.DataFrame) -> list[GazePassage]:
    """Passages of one sentence each, whose `passage` is its wording."""
    splits = {key: split_of(key, 0.1, 0.15) for key in words["passage"].unique()}
    return passages_of(corpus, "native", words, splits)


def ucl(data: Path) -> list[GazePassage]:
    """Readers of unconnected sentences from novels: first pass and go-past."""
    columns = {"sentence": str, "context_length": int, "RTfirstpass": float, "RTgopast": float}
    table = read_columns(corpus_file(data, "gaze/ucl/all_measures.csv.gz"), columns)
    times = {(sentence, position): rest for sentence, position, *rest in table.rows()}
    rows = [
        (wording(sentence), position, token, *times.get((sentence, position), (None, None)))
        for sentence in table["sentence"].unique()
        for position, token in enumerate(sentence.split())
    ]
    schema = ["passage", "position", "token", "first_pass_ms", "go_past_ms"]
    return _sentences("ucl", pl.DataFrame(rows, schema, orient="row"))


def zuco(data: Path) -> list[GazePassage]:
    """Natives reading film reviews and Wikipedia sentences; only the reviews have go-past."""
    times = {"first_pass_dur": float, "total_fix_dur": float, "fix_prob": float}
    words = (
        _readers_files(data, "zuco/means_ms", {"sentence_num": int, "word": str} | times)
        .pipe(_keyed_by_letters, "sentence_num", "word")
        .group_by("passage", "position")
        .agg(
            token=pl.col("word").first().str.replace_all("``|''", '"'),
            first_pass_ms=pl.col("first_pass_dur").mean(),
            total_ms=pl.col("total_fix_dur").mean(),
            skip_probability=1 - pl.col("fix_prob").mean(),
        )
        .filter(pl.len().over("passage") > 2)
    )
    go_past = (
        _readers_files(data, "zuco/sr_readers", {"Sent_ID": str, "Word": str, "GPT": float})
        .filter(pl.col("Sent_ID") != "")
        .pipe(_keyed_by_letters, "Sent_ID", "Word")
        .group_by("passage", "position")
        .agg(go_past_ms=pl.col("GPT").mean())
    )
    return _sentences("zuco", words.join(go_past, ["passage", "position"], "left"))


def _keyed_by_letters(words: pl.DataFrame, sentence: str, word: str) -> pl.DataFrame:
    """ZuCo's files number and punctuate sentences differently, but agree on their letters."""
    letters = pl.col(word).str.to_lowercase().str.replace_all("[^a-z]", "")
    return words.with_columns(
        passage=letters.str.join(" ").over("file", sentence),
        position=pl.int_range(pl.len()).over("file", sentence),
    )
