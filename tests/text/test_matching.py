from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from foveal.text import matching
from foveal.text.matching import differences

items = st.lists(st.sampled_from("abcdefgh"), max_size=30)


@given(items, items, st.sampled_from([2, 5, 500]))
def test_the_differences_turn_the_first_into_the_second(first, second, window):
    with patch.object(matching, "_MOST_MATCHED", window):
        found = list(differences(first, second))
    result = first.copy()
    for here, there in reversed(found):
        assert first[here] != second[there]
        result[here] = second[there]
    assert result == second


def test_edits_all_through_a_book_are_found_one_by_one():
    book = list(map(str, range(50_000)))
    edited = ["preface"] * 900 + [f"{item}!" if item[-1] == "5" else item for item in book]
    found = [book[here] for here, _ in differences(book, edited)]
    assert found == [[], *([item] for item in book[5::10])]
