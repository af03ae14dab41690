from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foveal.errors import InputError
from foveal.training.corpora.graded import clear, detokenize
from foveal.training.corpora.splits import Overlap, distinct, split_of, wording
from foveal.training.readability.data import hold_out, load_corpora, texts_of


@pytest.fixture(scope="module")
def corpora(shared_data):
    return load_corpora(shared_data)


def test_detokenize():
    assert detokenize("`` It is n't Ann 's -LRB- or mine -RRB- , '' he said .") == (
        "\"It isn't Ann's (or mine),\" he said."
    )


def test_splits_have_the_shares_asked_for():
    counts = Counter(split_of(str(n), dev=0.1, test=0.2) for n in range(10_000))
    assert [round(counts[s], -3) for s in ("train", "dev", "test")] == [7000, 1000, 2000]


def test_near_duplicates():
    text = "The ferry left the harbour at noon, and nobody on the quay turned to watch it go."
    others = [text.upper(), text.replace("go", "leave"), f"It was cold. {text} Then it snowed."]
    assert distinct([text, *others, "The ferry was late, as it always is on Sundays."]) == [0, 4]


@given(st.text())
def test_a_text_overlaps_itself(text):
    assert Overlap(["one two three", text]).matches(text)[-1] == 1


def test_a_missing_corpus_is_named(tmp_path):
    with pytest.raises(InputError, match=r"clear\.csv\.gz is missing"):
        clear(tmp_path)


def test_no_text_is_in_two_splits(corpora):
    splits = {}
    for items in corpora.items.values():
        for item in items:
            for text in texts_of(item):
                assert splits.setdefault(wording(text), item.split) == item.split, text


def test_test_splits_are_whole(corpora):
    sizes = [len(corpora.split(name, "test")) for name in ("clear", "cefr_sp", "readme_pp")]
    assert sizes == [934, 1460, 296]


def test_quirks(corpora):
    assert np.mean([item.level for item in corpora.items["clear"]]) > 0.9  # higher is harder
    assert not {"Royal Baby", "WNL Arctic Ramadan"} & {
        article.title for article in corpora.items["onestop_articles"]
    }
    for pairing in ("ADV-ELE", "ELE-INT"):
        pairs = [pair for pair in corpora.items["onestopenglish"] if pair.source == pairing]
        assert np.mean([len(pair.harder) > len(pair.easier) for pair in pairs]) > 0.65
        assert len({(pair.harder, pair.easier) for pair in pairs}) == len(pairs)


@pytest.mark.parametrize("name", ["geco", "meco_natives", "meco_learners", "zuco"])
def test_gaze_means_are_plausible(corpora, name):
    first_pass, _, total, skip = np.nanmean(
        np.nan_to_num(np.concatenate([p.measures for p in corpora.items[name]])), axis=0
    )
    assert 80 < first_pass < total < 400
    assert 0.15 < skip < 0.45


def test_held_out_corpora_are_gone(corpora):
    kept, held = hold_out(corpora, ["onestopenglish", "childrens_books"])
    assert not {"onestopenglish", "onestop_articles"} & set(kept.items)
    assert len(held.items["childrens_books"]) > 250
    assert not set(held.items["childrens_books"]) & set(kept.items["clear"])
