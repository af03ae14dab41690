import gzip
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foveal.errors import InputError
from foveal.parsing.transitions import build, derive
from foveal.parsing.trees import Tree, read_trees
from foveal.training.corpora.treebanks import clean, gum, read_treebank
from foveal.training.parser.evaluation import score_trees

TEXT = "( (S (NP-SBJ-1 (NNS Cafés))\n   (VP (VBD shut) (NP (-NONE- *T*-1)))\n   (. .)))\n"
CLEAN = "(S (NP (NNS Cafés)) (VP (VBD shut)) (. .))"

trees = st.recursive(
    st.builds(Tree, st.sampled_from("NV"), st.just(()), st.sampled_from(["a", "é", "#", "*"])),
    lambda inner: st.builds(
        Tree, st.sampled_from("XY"), st.lists(inner, min_size=1, max_size=3).map(tuple)
    ),
)


def tree(text):
    return next(read_trees(text))


@given(trees)
def test_brackets_and_derivations_give_the_tree_back(original):
    assert tree(str(original).replace(" (", "\n(")) == original
    *actions, end = derive(original, {"N": 1, "V": 2}, {"X": 3, "Y": 4})
    words = [word for word, _ in original.tagged_words()]
    assert (build(actions, words, ["", *"NVXY"], 2), end) == (original, 7)


@given(st.text("() ab\n", max_size=30))
def test_any_text_is_trees_or_a_located_error(text):
    try:
        found = list(read_trees(text, "f"))
    except InputError as error:
        assert str(error).startswith("f, line ")
    else:
        assert bool(found) == bool(text.strip())


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        (TEXT, CLEAN),
        ("(TOP (NP (NP=2 (-LRB- -LRB-) (PRP$ my))))", "(NP (-LRB- -LRB-) (PRP$ my))"),
        ("(A (B (C (D (N x)))))", "(B (C (D (N x))))"),
        ("(ROOT (N x) (N y))", "(X (N x) (N y))"),
        ("( (S (V say) ( (S (V go)))))", "(S (V say) (S (V go)))"),
        ("( (CODE (SYM SpeakerA)))", "None"),
    ],
)
def test_cleaning(raw, cleaned):
    assert str(clean(tree(raw))) == cleaned


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_they_are_saved(tmp_path, encoding, newline):
    text = "*x* Copyright *x*\n# id 1\n" + TEXT.replace("   ", "\u00a0\t")
    (tmp_path / "a.mrg").write_bytes(text.replace("\n", newline).encode(encoding))
    assert list(map(str, read_treebank(tmp_path / "a.mrg"))) == [CLEAN]


def test_folders_and_archives(tmp_path):
    (tmp_path / "00").mkdir()
    (tmp_path / "00" / "A.MRG").write_text(TEXT, "utf-8")
    (tmp_path / "b.ptb.gz").write_bytes(gzip.compress(TEXT.encode()))
    (tmp_path / "README.txt").write_text("Not trees.")
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        archive.writestr("x/c.tree", TEXT)
        archive.writestr("__MACOSX/x/._c.tree", b"\0\1")
    assert list(map(str, read_treebank(tmp_path))) == [CLEAN] * 3


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("(S (N x)\n(S (N y))", "line 4: this tree is never closed"),
        ("(S (N x)))", r"line 4: '\)' is outside any tree"),
        ("(S\n(N x y))", r"line 5: expected \(TAG word\)"),
        ("(S x (N y))", "line 4: expected"),
        ("()", "line 4: expected"),
        ("(S " * 5000, "line 4: this tree is over 200 brackets deep"),
    ],
)
def test_a_malformed_tree_is_named_by_file_and_line(tmp_path, bad, message):
    (tmp_path / "bad.mrg").write_text(TEXT + bad, "utf-8")
    with pytest.raises(InputError, match=f"bad.mrg, {message}"):
        read_treebank(tmp_path)


def test_bracket_scores():
    gold = tree("(ROOT (S (NP (N a) (N b)) (VP (V c) (PRT (RP d))) (. .)))")
    found = tree("(TOP (S (NP (N a)) (VP (V b) (V c) (ADVP (RP d) (. .)))))")
    assert score_trees([(gold, found)]) == (50, 50, 50, 75)
    assert score_trees([(gold, gold)]) == (100, 100, 100, 100)


def test_gum_has_its_published_splits(shared_data):
    assert [len(gum(shared_data, split)) for split in ("dev", "test")] == [438, 491]
