import csv
import random

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from foveal.studies.readability import perceptron
from foveal.studies.readability.corpora import MEASURES, Corpora, GazeCorpus, by_sentence
from foveal.studies.readability.experiments import Budget, Experiments, Gaze, System
from foveal.studies.readability.perceptron import BATCH, CLASSIFY, HIDDEN, RANK, REGRESS, Examples
from foveal.studies.readability.splits import LOOSE, STRICT, split, without_duplicates
from foveal.studies.significance import compare, holm


@pytest.mark.parametrize("task", [CLASSIFY, RANK, REGRESS])
def test_the_perceptrons_gradients_equal_pytorchs(task):
    torch = pytest.importorskip("torch")
    generator = np.random.default_rng(0)
    weights = perceptron.initial_weights(5, generator) + np.float32(0.01)
    features = generator.normal(size=(2 * BATCH, 5)).astype(np.float32)
    targets = np.tile(np.float32([1, 0]), BATCH)
    masks = 2 * generator.integers(2, size=(4 * BATCH, HIDDEN)).astype(np.float32)
    gradients = np.zeros_like(weights)
    value = perceptron.set_gradients(gradients, weights, task, Examples(features, targets), masks)

    flat = torch.tensor(weights, requires_grad=True)
    first, second, heads = flat.split([6 * HIDDEN, (HIDDEN + 1) * HIDDEN, (HIDDEN + 1) * 2])
    units = torch.tensor(features)
    for layer, mask in zip((first, second), torch.tensor(masks).chunk(2), strict=True):
        units = (units @ layer.view(-1, HIDDEN)[:-1] + layer[-HIDDEN:]).relu() * mask
    outputs = units @ heads.view(-1, 2)[:-1] + heads[-2:]
    main, truth = outputs[:BATCH, 0], torch.tensor(targets[:BATCH])
    if task == RANK:
        main, truth = main[::2] - main[1::2], truth[::2]
    losses = torch.nn.functional
    criterion = losses.mse_loss if task == REGRESS else losses.binary_cross_entropy_with_logits
    total = criterion(main, truth) + losses.mse_loss(
        outputs[BATCH:, 1], torch.tensor(targets[BATCH:])
    )
    total.backward()
    assert value == pytest.approx(total.item(), rel=1e-4)
    assert gradients == pytest.approx(flat.grad.numpy(), abs=1e-5)


@given(st.lists(st.integers(0, 30), min_size=1, max_size=80), st.integers(0, 5))
def test_five_runs_test_each_row_once_and_never_divide_a_group(groups, seed):
    splits = [split(groups, run, seed) for run in range(5)]
    assert sorted(np.concatenate([s.test for s in splits])) == list(range(len(groups)))
    for parts in splits:
        assert sorted(np.concatenate(parts)) == list(range(len(groups)))
        assert sum(len({groups[row] for row in part}) for part in parts) == len(set(groups))


def test_splits_are_60_20_20_with_pairs_in_order():
    parts = split(np.arange(200) // 2, 3, 0)
    assert [len(part) for part in parts] == [120, 40, 40]
    assert (parts.train[::2] + 1 == parts.train[1::2]).all()


def test_duplicates():
    long = "the old mill by the river was rebuilt in stone after the great flood of that year"
    pairs = [("A b.", "a b"), ("C d.", "E f."), ("C d!", "G h."), (f"{long} one", f"{long} two")]
    assert without_duplicates([*pairs, (f"{long} three", f"{long} four"), ("I.", "J.")]) == [
        1,
        3,
        5,
    ]


def test_significance():
    first, second = np.random.default_rng(0).normal(size=(2, 10))
    assert compare(first, second, 0).p == pytest.approx(stats.ttest_rel(first, second).pvalue)
    widening = compare(first, second).margin / compare(first, second, 0).margin
    assert widening == pytest.approx((1 + 10 / 3) ** 0.5)
    assert compare(first, first).p == 1
    assert holm([0.01, 0.04, 0.03, 0.6]) == pytest.approx([0.04, 0.09, 0.09, 0.6])


def test_a_sentences_time_is_the_mean_of_its_words():
    times = dict.fromkeys(MEASURES.values(), (None,) * 5) | {"total_ms": [100, 0, None, 30, 60]}
    words = pl.DataFrame(
        {"passage": "a/1", "token": ["Owls", "hunt.", '"We', "do", 'not."'], **times}
    )
    corpus = by_sentence("X", words)
    assert (corpus.sentences, corpus.passages) == (["Owls hunt.", '"We do not."'], ["a", "a"])
    assert {measure: list(ms) for measure, ms in corpus.times_ms.items()} == {"total": [50, 45]}


def test_a_real_effect_of_gaze_is_found_and_the_control_has_none():
    """Difficulty and gaze here depend on the same hidden direction, which 60 labels hardly show."""
    generator = np.random.default_rng(0)
    rows = generator.normal(size=(2400, 33))
    hidden = np.abs(rows[:, :4].sum(1))
    features = {str(n): row for n, row in enumerate(rows)}
    order = np.argsort(hidden[:400]).astype(str)
    pairs = list(zip(order[200:], order[:200], strict=True))
    names = list(features)[400:]
    corpora = Corpora({"D": pairs}, [GazeCorpus("G", names, names, {"total": hidden[400:]})])
    experiments = Experiments(corpora, features, Budget(runs=5, steps=(600, 600)), threads=2)
    alone, true, shuffled = (
        experiments[System("D", STRICT, gaze=gaze)].accuracy
        for gaze in (None, Gaze("G", "total"), Gaze("G", "total", shuffled=True))
    )
    assert true.mean() > max(alone.mean(), shuffled.mean()) + 5
    assert np.corrcoef(experiments.predict_gaze(Gaze("G", "total")), hidden[400:])[0, 1] > 0.8
    tested = [set(experiments.split(System("D", p), 0).test) for p in (STRICT, LOOSE)]
    assert [all(row ^ 1 in rows for row in rows) for rows in tested] == [True, False]


def write_corpora(folder):
    generator = random.Random(0)
    nouns = ["owl", "fox", "child", "river", "committee", "legislation", "photograph", "boat"]

    def sentence(phrases):
        return (
            "We saw "
            + " near ".join(f"the {generator.choice(nouns)}" for _ in range(phrases))
            + "."
        )

    (folder / "ADV-ELE.txt").write_text(
        "".join(f"{sentence(4)}\n{sentence(2)}\n*******\n" for _ in range(90))
    )
    header = "PP_NR,PART,TRIAL,WORD_ID_WITHIN_TRIAL,WORD,WORD_GAZE_DURATION,WORD_GO_PAST_TIME,"
    for name in ("MonolingualReadingData", "L2ReadingData"):
        rows = [
            f"1,1,{trial},{n},{word},{30 * len(word)},{40 * len(word)},{400 + trial},0"
            for trial in range(10)
            for n, word in enumerate(f"{sentence(1)} {sentence(3)}".split())
        ]
        (folder / f"{name}.csv").write_text(
            "\n".join([header + "WORD_TOTAL_READING_TIME,WORD_SKIP", *rows])
        )


def test_the_whole_study_on_a_users_files(cli, tmp_path):
    write_corpora(tmp_path)
    run = cli("study", "readability", "--data", tmp_path, "-o", tmp_path / "out", "--quick")
    assert run.code == 0, run.err
    page = (tmp_path / "out" / "index.html").read_text("utf-8")
    assert "QUICK RUN" in page
    assert "these were not found: Wikipedia, OSE (I-E), Dundee" in page
    assert page.count("<img") == 2
    written = {path.stem for path in (tmp_path / "out").iterdir()}
    assert written >= {"table3", "table4", "table5", "table6", "figure2", "natives_and_learners_1"}
    with (tmp_path / "out" / "table2_single_loose.csv").open(encoding="utf-8") as file:
        rows = {row["Auxiliary task"]: row for row in csv.DictReader(file)}
    assert len(rows) == 1 + 2 * 4 + 2
    assert rows["GECO learners, go-past"]["OSE (A-E), paper"] == "68.37"
    assert all(0 <= float(row["OSE (A-E)"]) <= 100 for row in rows.values())


def test_an_empty_data_folder(cli, tmp_path):
    run = cli("study", "readability", "--data", tmp_path, "-o", tmp_path / "out")
    assert (run.code, "has no sentence pairs" in run.err) == (2, True)
