import gzip
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foveal.errors import InputError
from foveal.quality.paper.entities import Mention, coreference_distance, find_mentions, grid_shares
from foveal.quality.paper.ngrams import END, START, NgramModel
from foveal.quality.paper.sequences import paragraph_functions, sequence_features
from foveal.quality.paper.tagging import TaggedSentence, Token
from foveal.quality.paper.text_features import EMBEDDING, TextFeatures
from foveal.quality.paper.vectors import TableVectors
from foveal.quality.words import load_words


def tagged(*lines):
    """Sentences written as word/TAG, each its own paragraph."""
    rows = [[pair.split("/") for pair in line.split()] for line in lines]
    return [
        TaggedSentence(" ".join(w for w, _ in row), n, [Token(w, tag, w) for w, tag in row])
        for n, row in enumerate(rows)
    ]


@pytest.mark.parametrize(
    ("second", "entities"),
    [
        ("she/PRP smiled/VBD", ["teacher"]),
        ("it/PRP broke/VBD", ["box"]),
        ("they/PRP fell/VBD", ["pens"]),
        ("she/PRP dropped/VBD it/PRP", ["teacher", "box"]),
        ("it/PRP is/VBZ clear/JJ that/IN she/PRP left/VBD", ["teacher"]),
    ],
)
def test_pronouns_take_the_noun_that_agrees(second, entities):
    first = "the/DT teacher/NN gave/VBD the/DT boy/NN a/DT box/NN of/IN pens/NNS"
    mentions = find_mentions(tagged(first, second), load_words())
    assert [m.entity for m in mentions if m.sentence == 1] == entities


def test_a_known_gender_beats_the_subject():
    text = tagged("mrs/NNP vale/NNP met/VBD a/DT boy/NN", "he/PRP waved/VBD to/TO her/PRP")
    assert [m.entity for m in find_mentions(text, load_words())][-2:] == ["boy", "vale"]


def test_grid_and_distance_by_hand():
    mentions = [
        Mention("owl", 0, 1),
        Mention("mouse", 0, 3),
        Mention("owl", 1, 5),
        Mention("nest", 2, 9),
    ]
    shares = {k: v for k, v in grid_shares(mentions, 3).items() if v}
    # The columns are 110, 100 and 001.
    thirds = dict.fromkeys(["110", "100", "001"], 1 / 3)
    assert shares == {"11": 0.25, "10": 0.5, "01": 0.25} | thirds
    assert coreference_distance(mentions) == 4


@given(st.sets(st.tuples(st.sampled_from("abc"), st.integers(0, 5)), min_size=1))
def test_grid_shares_of_each_length_sum_to_one(cells):
    shares = grid_shares([Mention(entity, row, 0) for entity, row in cells], 6)
    for size in (2, 3, 4):
        assert sum(v for k, v in shares.items() if len(k) == size) == pytest.approx(1)


def test_sequences():
    functions = [["statement", "thesis"], ["opening"], ["contrast"], ["conclusion"]]
    assert paragraph_functions(functions) == "IBRC"
    features = sequence_features(tagged("owls/NNS hunt/VBP", "owls/NNS sleep/VBP"))
    assert features["tag_similarity"] == pytest.approx(1)
    assert features["lemma_similarity"] == pytest.approx(0.5)


@given(st.lists(st.sampled_from(["the", "owl", "hunts", "mice", "zebra"]), max_size=5))
def test_language_model_sums_to_one(before):
    model = NgramModel.fit(["The owl hunts mice. The owl hunts the mice. The owl hunts mice."])
    seen = ["the", "owl", "hunts", "mice", END]
    total = sum(model.probability(word, [START, *before]) for word in seen)
    unseen = (100_000 - len(seen)) * model.probability("yak", [START, *before])
    assert total + unseen == pytest.approx(1)


def test_all_features_and_their_direction(prose):
    features = TextFeatures.load()
    good = features(prose["science"])
    assert sum(not name.startswith(EMBEDDING) for name in good) == 49
    assert (good["sentence_count"], good["paragraph_count"], good["misspelling_count"]) == (9, 3, 0)
    assert 0.2 < good["noun_ratio"] < 0.4 and good["polysemy"] > 2
    bad = features("Snow the becuase melts of. Goalkeeper taxes a piano zorbly. Bought cheese if.")
    assert bad["misspelling_count"] == 2 and bad["unknown_word_count"] >= 2
    assert bad["language_model_bits"] > good["language_model_bits"]
    assert bad["max_similarity"] < good["max_similarity"] and bad["grid_11"] < good["grid_11"]
    for text in ("Hi", "3", "It is."):
        assert all(map(math.isfinite, features(text).values()))


ROWS = {"Owl": [1.0, 2.0], "owl": [9.0, 9.0], "café": [-0.5, 0.25]}
TEXT = "".join(f"{word} {a} {b}\n" for word, (a, b) in ROWS.items())
BINARY = b"3 2\n" + b"".join(
    f"{word} ".encode() + np.array(row, "<f4").tobytes() + b"\n" for word, row in ROWS.items()
)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("glove.txt", TEXT.encode()),
        ("windows.txt", ("\n" + TEXT).replace("\n", " \r\n").encode("utf-8-sig")),
        ("fasttext.vec", f"3 2\n{TEXT}".encode()),
        ("news.bin", BINARY),
        ("news.bin.gz", gzip.compress(BINARY, mtime=0)),
    ],
)
def test_vector_files(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    vectors = TableVectors.read(tmp_path / name)
    assert vectors(["café", "yak", "owl"]).tolist() == [[-0.5, 0.25], [0, 0], [1, 2]]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", b"owl 1 2\nyak 1\n", "line 2"),
        ("a.txt", b"Just some prose.\n", "line 1"),
        ("a.txt", b"owl 1 nan\n", "line 1"),
        ("a.txt", b"", "no word vectors"),
        ("a.bin", BINARY[:-4], "vector 3"),
    ],
)
def test_bad_vector_files(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=message):
        TableVectors.read(tmp_path / name)
