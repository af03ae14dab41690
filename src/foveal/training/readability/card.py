"""The card of a readability model: what it is, what it learned from, and where it fails."""

from collections.abc import Sequence
from typing import Any

from foveal.training.readability.evaluation import markdown_table

_UNSTATED = "none stated"
_SOURCES = {
    "clear": ("CLEAR (Crossley et al. 2023)", "CC BY-NC-SA 4.0"),
    "cefr_sp": ("CEFR-SP (Arase et al. 2022)", "CC BY-SA 3.0, CC BY-NC-SA 4.0"),
    "readme_pp": ("ReadMe++ (Naous et al. 2024)", "MIT"),
    "cambridge_exams": ("Cambridge exams (Xia et al. 2016)", "non-commercial research"),
    "onestopenglish": ("OneStopEnglish (Vajjala and Lučić 2018)", "CC BY-SA 4.0"),
    "wiki_kauchak": ("Wikipedia pairs (Coster and Kauchak 2011)", "CC BY-SA"),
    "swipe": ("SWiPE (Laban et al. 2023)", "Apache-2.0, text CC BY-SA"),
    "model_labelled": (
        "Model-labelled prose from these corpora and, with `--nltk-data`, from NLTK's Gutenberg, "
        "Brown, ABC and inaugural corpora",
        "public domain or non-commercial",
    ),
    "first_readers": ("Short A1 sentences of CEFR-SP, as grade 1", "as CEFR-SP"),
    "same_level": ("CLEAR and CEFR-SP with names, slips or labels put in", "as those"),
    "geco": ("GECO (Cop et al. 2017)", _UNSTATED),
    "meco_natives": ("MECO L1 (Siegelman et al. 2022)", _UNSTATED),
    "meco_learners": ("MECO L2, Turkish readers (Kuperman et al. 2023)", _UNSTATED),
    "meco_learner_means": ("MECO L2, means of other readers (Wilcox et al. 2023)", _UNSTATED),
    "ucl": ("UCL (Frank et al. 2013)", _UNSTATED),
    "zuco": ("ZuCo (Hollenstein et al. 2018, 2020)", _UNSTATED),
}

_CARD = """\
# foveal readability model

{description}

For each sentence it predicts school difficulty and CEFR level, and for each word
the first-pass, go-past and total time and the skipping of natives and learners. Its licence is
CC BY-NC-SA 4.0, because some of its training data is non-commercial.

Rebuild it with:

    {command}

## Training data

{data}

Splits are by text, and a text that nearly repeats one of a later split is left out.

## Scores on the development splits

The baseline is Flesch-Kincaid, or word length for gaze. The scales are calibrated on these
splits. foveal's `docs/accuracy.md` has the test figures of the shipped models.

{scores}

## Limits

- English prose only. Verse, lists and tables get a score, but no training data is like them.
- Sentences are read one at a time, so their order and a text's structure do not count.
- No corpus has grade labels: grades follow the Lexile bands of CLEAR.
- Times are means for adults who read with care, not for children or any one reader.
- These figures are from one seed.
"""


def model_card(training: dict[str, Any], results: Sequence[dict[str, Any]]) -> str:
    """The card, in Markdown."""
    sources = [
        (*_SOURCES.get(name, (name, "your own")), count) for name, count in training["data"].items()
    ]
    return _CARD.format(
        description=training["description"],
        command=training["command"],
        data=markdown_table(
            [dict(zip(("corpus", "terms", "examples"), row, strict=True)) for row in sources]
        ),
        scores=markdown_table(results),
    )
