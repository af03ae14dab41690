"""Runs the whole study, from a data folder to a page."""

import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from foveal.parsing.parser import load_parser
from foveal.readability.paper_features import read_age_of_acquisition, sentence_features
from foveal.studies.page import Cell, Section, Table, write_page
from foveal.studies.readability import accuracy, gaze_prediction, published, small_samples
from foveal.studies.readability.corpora import Corpora, GazeCorpus, find_corpora
from foveal.studies.readability.experiments import Budget, Experiments
from foveal.studies.readability.splits import FOLDS

QUICK = Budget(runs=FOLDS, steps=(12, 12), curve_sizes=(100,))
_QUICK_PAIRS = 120
_QUICK_PASSAGES, _QUICK_SENTENCES = 30, 3


def run_study(
    data: Path,
    out: Path,
    *,
    quick: bool = False,
    norms: Path | None = None,
    seed: int = 0,
    threads: int | None = None,
    log: Callable[[str], None] = lambda line: None,
) -> Path:
    """Write the study's tables, figures and `index.html` into `out`. Return the page's path."""
    ages = read_age_of_acquisition(norms) if norms else None
    corpora = _sample(find_corpora(data)) if quick else find_corpora(data)
    out.mkdir(parents=True, exist_ok=True)
    threads = threads or min(os.cpu_count() or 1, 16)
    sentences = {
        sentence for pairs in corpora.pairs.values() for pair in pairs for sentence in pair
    }
    sentences.update(*(corpus.sentences for corpus in corpora.gaze))
    log(f"parsing {len(sentences):,} sentences")
    features = _features(sentences, ages, threads)
    experiments = Experiments(corpora, features, QUICK if quick else Budget(), seed, threads)

    sections = [_introduction(corpora, experiments, quick, norms)]
    parts = {
        "protocols": accuracy.protocol_effects,
        "Table 2 (most of the work)": accuracy.gaze_effects,
        "natives and learners": accuracy.natives_and_learners,
        "significance": accuracy.table_2,
        "Table 3": gaze_prediction.table_3,
        "Figure 2": small_samples.figure_2,
        "Tables 4 to 6": small_samples.tables_4_to_6,
    }
    for name, part in parts.items():
        log(f"working on {name}")
        sections.append(part(experiments))
    return write_page(out, "Readability from gaze, rerun", sections)


def _features(
    sentences: Iterable[str], ages: Mapping[str, float] | None, threads: int
) -> dict[str, np.ndarray]:
    """The features of each sentence that has a word."""
    parser = load_parser()

    def some(chunk: list[str]) -> dict[str, np.ndarray]:
        parses = (parse for parse in parser.parse_many(chunk) if parse.words)
        return {p.text: np.array(list(sentence_features(p, ages).values())) for p in parses}

    ordered = sorted(sentences)
    with ThreadPoolExecutor(threads) as pool:
        chunks = pool.map(some, (ordered[n : n + 200] for n in range(0, len(ordered), 200)))
        return {sentence: row for chunk in chunks for sentence, row in chunk.items()}


def _sample(corpora: Corpora) -> Corpora:
    def few(corpus: GazeCorpus) -> GazeCorpus:
        complete = np.isfinite(np.array(list(corpus.times_ms.values()))).all(0)
        by_passage: dict[str, list[int]] = {}
        for row in np.flatnonzero(complete).tolist():
            by_passage.setdefault(corpus.passages[row], []).append(row)
        passages = list(by_passage.values())[:_QUICK_PASSAGES]
        rows = [row for passage in passages for row in passage[:_QUICK_SENTENCES]]
        return GazeCorpus(
            corpus.name,
            [corpus.sentences[row] for row in rows],
            [corpus.passages[row] for row in rows],
            {measure: times[rows] for measure, times in corpus.times_ms.items()},
        )

    pairs = {name: pairs[:_QUICK_PAIRS] for name, pairs in corpora.pairs.items()}
    return Corpora(pairs, list(map(few, corpora.gaze)))


def _introduction(
    corpora: Corpora, experiments: Experiments, quick: bool, norms: Path | None
) -> Section:
    rows: list[list[Cell]] = [
        [name, "readability", 2 * len(pairs), None, ""] for name, pairs in corpora.pairs.items()
    ]
    rows += [
        [c.name, "gaze", len(c.sentences), len(set(c.passages)), ", ".join(c.times_ms)]
        for c in corpora.gaze
    ]
    columns = ["Corpus", "Task", "Sentences", "Passages", "Measures"]
    blocks: list[str | Table] = [
        f"A rerun of González-Garduño and Søgaard (2018), “{published.TITLE}”. A perceptron tells "
        "original sentences from simplified ones by 33 features. With gaze, it learns to predict "
        "the mean reading time of other sentences through the same hidden layers.",
        f"Each figure comes from {experiments.budget.runs} runs (seed {experiments.seed}) with "
        "60/20/20 splits. The paper's regression measure is run as both go-past and rereading "
        f"time. Ages of acquisition are {f'from {norms.name}' if norms else 'foveal’s estimates'}.",
        Table("corpora", "The corpora that were found.", columns, rows),
    ]
    papers = (published.DUNDEE, published.GECO_NATIVES, published.GECO_LEARNERS)
    if lacking := [n for n in (*published.DATASETS, *papers) if all(n != row[0] for row in rows)]:
        blocks.append(f"Of the paper's corpora, these were not found: {', '.join(lacking)}.")
    if quick:
        blocks.insert(0, "QUICK RUN: small samples and hardly any training. Use no figure here.")
    return Section("Set-up", blocks)
