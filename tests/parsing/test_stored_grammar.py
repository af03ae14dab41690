"""If this fails, the features have changed, and stored grammars need a new format version."""

from pathlib import Path

import pytest

import foveal


def test_a_folder_of_format_1_parses_as_it_did_when_it_was_written():
    parse = foveal.parse(
        'Cats chase "mice" Zorbs 34 FISH.', Path(__file__).with_name("stored") / "format-1"
    )
    assert str(parse.tree) == (
        '(ROOT (S (NP (N Cats)) (V chase) (NP (Q ") (N mice) (Q ") (N Zorbs) (N 34) (N FISH)) '
        "(P .)))"
    )
    assert [token.surprisal for token in parse.tokens] == pytest.approx(
        [3.25, 0.77, 1.45, 2.16, 0.69, 107.15, 19.41, 20.3, 8.2], abs=0.02
    )
    chase = parse.words[1]
    assert (chase.syntactic_surprisal, chase.ambiguity) == pytest.approx((0.134, 0.207), abs=0.005)
