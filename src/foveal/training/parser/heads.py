"""Which child heads a phrase: the word that the model remembers the phrase by."""

from collections.abc import Sequence

import numpy as np

_VERBS = "VB VBD VBG VBN VBP VBZ"
_NOUNS = "NN NNS NNP NNPS NX NML POS"
_NOUN_PHRASE = f">{_NOUNS} | NP PRP EX | >CD $ JJ JJR JJS ADJP QP FW | >DT"
_CLAUSE = f"VP | {_VERBS} MD | S SQ SINV SBARQ | ADJP | >NP"
_ADVERBIAL = ">RB RBR RBS WRB | ADVP | IN JJ"
_ADJECTIVAL = ">JJ JJR JJS VBN VBG | ADJP | >NN CD"
# Groups of candidates, best first. Within a group the first child wins, or with ">" the last.
_RULES = {
    **dict.fromkeys(["NP", "NX", "NML", "NAC"], _NOUN_PHRASE),
    **dict.fromkeys(["S", "SQ", "SINV", "SBARQ"], _CLAUSE),
    **dict.fromkeys(["ADVP", "WHADVP"], _ADVERBIAL),
    **dict.fromkeys(["ADJP", "WHADJP"], _ADJECTIVAL),
    **dict.fromkeys(["PP", "WHPP"], ">IN TO | VBG VBN RP | PP"),
    "VP": f"{_VERBS} MD TO | VP",
    "SBAR": "IN WHNP WHADVP WHPP WHADJP | S SBAR SINV SQ",
    "QP": ">CD $",
}
_PUNCTUATION = {",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP", "PUNCT", "PU"}


def head_ranks(names: Sequence[str]) -> np.ndarray:
    """`System.head_ranks` for these symbols. With no rule, the first child but punctuation wins."""
    ranks = np.empty((len(names), len(names)), np.int64)
    ranks[:] = [0 if name in _PUNCTUATION else 2 for name in names]
    for phrase, name in enumerate(names):
        groups = _RULES[name].split(" | ") if name in _RULES else []
        for level, group in enumerate(reversed(groups), 2):
            members = np.isin(names, group.lstrip(">").split())
            ranks[phrase, members] = 2 * level + group.startswith(">")
    return ranks
