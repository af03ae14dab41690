import pytest

from foveal.parsing.tokens import spelling, tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("She didn't go; I can't, and won’t.", "She did n't go ; I ca n't , and wo n’t ."),
        ("They'd've cannot the dogs' bowl", "They 'd 've can not the dogs ' bowl"),
        ("Dr. J. Vale of the U.S. came at 9 a.m.", "Dr. J. Vale of the U.S. came at 9 a.m."),
        ("a half-baked e-mail and/or 1/2", "a half - baked e-mail and / or 1/2"),
        ("It cost $3.50 (5%)...", "It cost $ 3.50 ( 5 % ) ..."),
        ("“No--really?!”", "“ No -- really ?! ”"),
        ("See https://example.org/a-b.", "See https://example.org/a-b ."),
        ("it 's -LRB- not -RRB- `` so ''", "it 's -LRB- not -RRB- `` so ''"),
        ("O'Brien did n't", "O'Brien did n't"),
    ],
)
def test_tokens_are_a_treebanks(text, tokens):
    assert [text[start:end] for start, end in tokenize(text).tokens] == tokens.split()


@pytest.mark.parametrize(
    ("token", "expected"),
    [("-LRB-", "("), ("``", '"'), ("''", '"'), ("”", '"'), ("n’t", "n't"), ("1984", "0000")],
)
def test_spellings(token, expected):
    assert spelling(token) == expected


def test_a_word_broken_at_the_end_of_a_line_is_one_token():
    text = "infor-\nmation"
    assert tokenize(text).tokens == [(0, len(text))]
    assert spelling(text) == "information"
