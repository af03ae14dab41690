"""One spelling for text that differs only in typography."""

import unicodedata

INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
APOSTROPHES = "'’‘ʼ`´′"
HYPHENS = "-‐‑"

_PLAIN = str.maketrans(
    dict.fromkeys(APOSTROPHES + "‚‹›", "'")
    | dict.fromkeys("“”„«»″", '"')
    | dict.fromkeys(HYPHENS + "−", "-")
    | dict.fromkeys("–―", "—")
    | dict.fromkeys(INVISIBLE, "")
    | {"œ": "oe", "Œ": "Oe", "æ": "ae", "Æ": "Ae"}
)


def normalize(text: str) -> str:
    """`text` with straight quotes, no ligatures or invisible marks, and single spaces.

    Offsets are not kept: apply it to a word or a sentence after segmenting.
    """
    if not text.isascii() or "`" in text:
        text = unicodedata.normalize("NFKC", text.translate(_PLAIN))
    return " ".join(text.split())
