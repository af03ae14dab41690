"""What is known of English words beyond a treebank: how common they are, and how they are used."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from foveal.errors import InputError, require_extra
from foveal.parsing.tokens import spelling

# A language model's word table tells how a word is used, as in which verbs take a clause. On GUM
# dev it gives a better grammar than a sentence encoder's vectors, which tell what a word is about.
PRETRAINED = "distilbert/distilgpt2"
_LISTED_WORDS = 40_000
_SUFFIXES = ("s", "es", "ed", "d", "ing", "ly", "er", "est", "ness", "'s")


@dataclass(frozen=True)
class WordKnowledge:
    """Lower-case forms, each with its share of running text and two descriptions."""

    forms: list[str]
    frequencies: np.ndarray  # 0 for a form that is known only from the treebank
    meanings: np.ndarray  # [forms, any]: a pretrained vector
    relatives: np.ndarray  # [forms, any]: how common its inflections and stems are


def treebank_knowledge(forms: Sequence[str]) -> WordKnowledge:
    """No more than the treebank's own forms: for any language, and with nothing to download."""
    nothing = np.zeros((len(forms), 0), np.float32)
    return WordKnowledge(list(forms), np.zeros(len(forms)), nothing, nothing)


def english_knowledge(forms: Sequence[str]) -> WordKnowledge:
    """The treebank's forms and wordfreq's commonest, with pretrained vectors."""
    require_extra("train", "wordfreq", "huggingface_hub")
    import wordfreq

    shares = wordfreq.get_frequency_dict("en")
    common = [
        w for w in wordfreq.top_n_list("en", _LISTED_WORDS) if w.isalpha() and spelling(w) == w
    ]
    listed = set(common)
    forms = sorted({*forms, *common})

    def relatives(form: str) -> list[float]:
        """Verbs have forms in -ing, adjectives in -ly, plurals a stem without -s, and so on."""
        stems = {form, form.removesuffix("e"), form + form[-1], form.removesuffix("y") + "i"}
        longer = [max(shares.get(stem + suffix, 0) for stem in stems) for suffix in _SUFFIXES]
        shorter = [shares.get(form[: -len(s)], 0) if form.endswith(s) else 0 for s in _SUFFIXES]
        return [shares.get(form, 0), *longer, *shorter]

    zipfs = np.log10(np.array([relatives(form) for form in forms]) * 1e8 + 1)
    ratios = np.where(zipfs[:, 1:] > 0, np.tanh((zipfs[:, 1:] - zipfs[:, :1]) / 2) + 1, 0)
    return WordKnowledge(
        forms,
        np.array([shares[form] if form in listed else 0 for form in forms]),
        _pretrained_vectors(forms),
        np.column_stack([zipfs[:, 0] / 2, ratios]).astype(np.float32),
    )


def _pretrained_vectors(forms: Sequence[str]) -> np.ndarray:
    """The mean input vector of each form's pieces, with a capital if that takes fewer pieces."""
    from huggingface_hub import hf_hub_download

    try:
        weights, pieces = (
            hf_hub_download(PRETRAINED, n) for n in ("model.safetensors", "tokenizer.json")
        )
    except Exception as error:  # the hub and its HTTP library share no narrower class
        raise InputError(f"cannot download {PRETRAINED} ({error}); check the network") from error
    with safe_open(weights, "np") as tensors:
        table = tensors.get_tensor("transformer.wte.weight")
    tokenizer = Tokenizer.from_file(pieces)
    choices = ([tokenizer.encode(f" {s}").ids for s in (form, form.capitalize())] for form in forms)
    return np.array([table[min(ids, key=len)].mean(0) for ids in choices])
