import pytest

import foveal
from foveal.readability.scales import CEFR_LEVELS
from foveal.readability.vocabulary import word_list


def listed(text, level="A1"):
    entries = word_list(foveal.score(text), level)
    return {entry.word: [use.text for use in entry.uses] for entry in entries}


def test_a_higher_level_lists_fewer_words(example):
    document = foveal.score(example)
    lists = [word_list(document, level) for level in CEFR_LEVELS]
    assert len(lists[0]) > len(lists[2]) > len(lists[5]) == 0
    for level, entries in zip(CEFR_LEVELS, lists, strict=True):
        assert entries == [entry for entry in lists[0] if entry.cefr > level]
    assert [e.cefr for e in lists[0]] == sorted((e.cefr for e in lists[0]), reverse=True)


def test_hard_words_are_listed_and_easy_ones_are_not():
    assert set(listed("The house was big, but the food was mediocre.", "b1")) == {"mediocre"}


def test_regular_forms_count_under_their_base():
    words = listed("Swarms swarmed past the swarm’s cavity. We saw cavities. They dissipated.")
    assert words["cavity"] == ["cavity", "cavities"]
    assert words["dissipated"] == ["dissipated"]
    assert listed("Swarms swarmed past the swarm’s hive.")["swarm"] == [
        "Swarms",
        "swarmed",
        "swarm’s",
    ]


@pytest.mark.parametrize(
    ("word", "lookalike"), [("gaping", "gap"), ("wares", "war"), ("moss", "mos"), ("sling", "sl")]
)
def test_lookalikes_stay_apart(word, lookalike):
    assert word in listed(f"We saw the {word} and then the {lookalike} there.")


def test_names_numbers_and_addresses_are_left_out():
    text = "Okonkwo paid 4,500 to Thaddeus. We met Okonkwo at https://a.test/zq in app.toml."
    assert not {"okonkwo", "thaddeus", "4,500", "app.toml"} & set(listed(text))


def test_capitals_that_mark_no_name():
    text = "The Ubiquitous Lichen of the North\n\nPhotosynthesis feeds it."
    assert {"ubiquitous", "lichen", "photosynthesis"} <= set(listed(text))


def test_a_word_broken_at_a_line_s_end_is_whole():
    assert "mediocre" in listed("The food that they gave us was medi-\nocre at best.")


def test_no_score_and_no_such_level():
    assert listed("***") == {}
    with pytest.raises(foveal.InputError, match="not a CEFR level"):
        listed("Bees hum.", "B3")


def test_a_run_of_letters_is_no_word_to_teach():
    document = foveal.score(f"The cat is on the {'ae' * 500}sing and it is mediocre.", "fast")
    assert [entry.word for entry in word_list(document, "B2")] == ["mediocre"]
