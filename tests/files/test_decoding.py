import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foveal.errors import InputError
from foveal.text.files import decode, prose_of

TEXTS = ["The café was naïve.", "She didn’t — “at all”…", "£5", "•\tOne™", "Hi there. " * 900 + "é"]


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_usual_encodings_need_no_name(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("name", ["mac-roman", "Latin-1", "UTF-16LE", "cp850", "utf-8-sig"])
def test_a_named_encoding_is_used(name):
    assert decode("Él café".encode(name), name) == "Él café"


@given(
    st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_survives(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_a_text_about_encodings_is_not_taken_at_its_word():
    assert decode("Set charset=cp1252 for café.".encode()) == "Set charset=cp1252 for café."


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (random.Random(0).randbytes(4000), None, "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None, "binary"),
        (bytes(range(1, 128)), None, "binary"),
        ("Hello".encode("utf-16-le"), None, "--encoding"),
        ("café au lait".encode("cp1252"), "utf-8", "is not utf-8 text"),
        (b"Hello", "klingon", "unknown encoding 'klingon'"),
    ],
    ids=range(6),
)
def test_what_is_not_text_is_refused(data, encoding, message):
    with pytest.raises(InputError, match=message):
        decode(data, encoding)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_line_ends_are_made_alike(end):
    assert prose_of(f"One.{end}{end}Two.".encode(), "a.txt").text == "One.\n\nTwo."


def test_a_terminals_colours_are_not_words():
    assert prose_of(b"\x1b[1;32mOwls\x1b[0m hunt.", "a.txt").text == "Owls hunt."
