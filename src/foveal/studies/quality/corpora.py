"""Two public sets with real ratings and real gaze. Neither gives the paper's 11 features."""

import re
from pathlib import Path

import numpy as np
import polars as pl

from foveal.training.corpora.files import corpus_file, read_bytes, read_columns
from foveal.training.quality.ratings_table import comprehension_level
from foveal.training.quality.trials import Target, Trials


def sbsat(data: Path) -> Trials:
    """SB-SAT (Ahn et al. 2020): each reader's rating of difficulty, with gaze summed over pages."""
    folder = corpus_file(data, "gaze/sbsat")
    lines = read_columns(
        folder / "texts_sb_sat.txt",
        {"title": str, "sentence": str},
        separator="\t",
        quote_char=None,
    )
    books = lines.group_by(pl.col("title").str.split("-").list[1], maintain_order=True).agg(
        pl.col("sentence").str.join(" ").str.replace("(FIN)", "", literal=True)
    )
    texts = dict(books.rows())
    numbers = "RT FIXATION_COUNT AVERAGE_FIXATION_DURATION SD_FIXATION_DURATION "
    numbers += "AVERAGE_SACCADE_AMPLITUDE SD_SACCADE_AMPLITUDE VISITED_INTEREST_AREA_COUNT"
    ids = ["RECORDING_SESSION_LABEL", "book_name", "type", "page_name"]
    screens = read_columns(
        folder / "18sat_trialfinal.csv",
        {**dict.fromkeys(ids, str), **dict.fromkeys(numbers.split(), float)},
        null_values=".",
    )

    def by_fixation(column: str) -> pl.Expr:
        weights = pl.col("FIXATION_COUNT") * pl.col(column).is_not_null()
        return (pl.col(column) * weights).sum() / weights.sum()

    words = (
        pl.col("book_name").first().replace_strict({n: len(t.split()) for n, t in texts.items()})
    )
    groups = {
        "fixation": {
            "fixation_ms": by_fixation("AVERAGE_FIXATION_DURATION"),
            "fixation_sd_ms": by_fixation("SD_FIXATION_DURATION"),
            "fixations_per_word": pl.col("FIXATION_COUNT").sum() / words,
            "reading_ms_per_word": pl.col("RT").sum() / words,
        },
        "saccade": {
            "saccade_deg": by_fixation("AVERAGE_SACCADE_AMPLITUDE"),
            "saccade_sd_deg": by_fixation("SD_SACCADE_AMPLITUDE"),
        },
        "interest area": {
            "visited_per_word": pl.col("VISITED_INTEREST_AREA_COUNT").sum() / words,
            "views_per_page": pl.len() / pl.col("page_name").n_unique(),
        },
    }
    features = {name: feature for group in groups.values() for name, feature in group.items()}
    gaze = screens.filter(type="reading").group_by(ids[:2]).agg(**features)
    labels = {"subj": str, "book": str, "difficulty": float, "acc": float}
    table = read_columns(folder / "18sat_labels.csv", labels).join(
        gaze, left_on=["subj", "book"], right_on=ids[:2], maintain_order="left"
    )
    return Trials(
        np.array(table["subj"].to_list()),
        np.array(table["book"].to_list()),
        texts,
        {"difficulty": Target(table["difficulty"].to_numpy(), range(4))},
        np.array([comprehension_level(share) for share in table["acc"]], object),
        {name: table[name].to_numpy() for name in features},
        {name: list(group) for name, group in groups.items()},
        notes=[
            "SB-SAT (Ahn et al. 2020). Readers rated difficulty from 0 to 3, not quality. Gaze is "
            "known only by page, so eight summaries stand in for the paper's 11 features. With "
            "four texts, the split by text says little."
        ],
    )


def asap_gaze(data: Path) -> Trials:
    """Essays with gaze averaged over readers (Mathias et al. 2020), and their grades."""
    path = corpus_file(data, "gaze/asap_gaze/essays_gaze.tsv")
    header, *lines = (line.split("\t") for line in re.split("\r?\n", read_bytes(path).decode()))
    rows = [dict(zip(header, line, strict=False)) for line in lines if len(line) > 1]
    names = (
        "dwell_time_bin",
        "first_fixation_bin",
        "regression_rate",
        "run_count_bin",
        "skip_rate",
    )
    grades = np.array([float(row["domain1_score"]) for row in rows])
    return Trials(
        np.array(["mean"] * len(rows)),
        np.array([row["essay_id"] for row in rows]),
        {row["essay_id"]: row["essay"] for row in rows},
        {"grade": Target(grades, range(5))},
        np.full(len(rows), None),
        {
            name: np.array([np.array(row[f"gaze_feat_{n}"].split(), float).mean() for row in rows])
            for n, name in enumerate(names, 1)
        },
        {"fixation": names[:2], "regression": names[2:3], "interest area": names[3:]},
        notes=[
            "ASAP essays with gaze (Mathias et al. 2020). The rating is an examiner's overall "
            "grade (0 to 3, or 0 to 4, by prompt). Gaze is five means over readers, whose names "
            "are inferred, so there is no analysis by reader."
        ],
    )


CORPORA = {"sbsat": sbsat, "asap_gaze": asap_gaze}
