import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from foveal.readability.features import PIECES, WINDOW_WORDS, Featurizer, Wording, windows
from foveal.readability.scorer import model_folder
from foveal.readability.word_table import read_word_table, write_word_table
from foveal.text import memo
from foveal.text.lexicon import load_lexicon

tokenizer = Tokenizer.from_file(str(model_folder("fast") / "tokenizer.json"))
featurize = Featurizer(tokenizer, load_lexicon())


def test_the_word_table_changes_no_row(tmp_path):
    write_word_table(tmp_path, featurize)
    table = read_word_table(tmp_path)
    assert {"owl", "didn't", "café"} <= table.keys()
    words = ("The", "Owl", "didn’t", "hunt", "CAFÉ", "Zorb's", "half-frozen", *list(table)[::999])
    parts = windows(Wording(words, (" ",) * len(words)))
    tabled = Featurizer(tokenizer, load_lexicon(), table)
    np.testing.assert_array_equal(tabled.rows(parts), featurize.rows(parts))


@given(st.from_regex(r"[a-z0-9][!-~]{0,12}", fullmatch=True).map(str.lower))
def test_pieces_are_the_tokenizers(word):
    pieces = featurize.rows([Wording((word,), ("",))])[0, PIECES]
    expected = tokenizer.encode(featurize.lexicon.spelling(word), add_special_tokens=False).ids
    assert pieces[pieces >= 0].tolist() == expected[: len(pieces)]


@given(st.integers(1, 400))
def test_windows_are_even_and_keep_every_word(length):
    words = tuple(map(str, range(length)))
    parts = windows(Wording(words, words))
    sizes = [len(part.words) for part in parts]
    assert max(sizes) <= min(WINDOW_WORDS, min(sizes) + 1)
    assert sum((part.words for part in parts), ()) == words


def test_a_memo_stays_small(monkeypatch):
    monkeypatch.setattr(memo, "_MOST", 5)
    squares = memo.Memo(lambda n: n * n)
    assert [squares[n] for n in range(50)] == [n * n for n in range(50)]
    assert len(squares) <= 5
