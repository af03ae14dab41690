"""The classic readability formulas, which users know and which serve as baselines."""


def flesch_kincaid_grade(words: int, sentences: int, syllables: int) -> float:
    """0.39 words/sentences + 11.8 syllables/words - 15.59 (Kincaid et al. 1975)."""
    return 0.39 * words / sentences + 11.8 * syllables / words - 15.59


def flesch_reading_ease(words: int, sentences: int, syllables: int) -> float:
    """206.835 - 1.015 words/sentences - 84.6 syllables/words (Flesch 1948); higher is easier."""
    return 206.835 - 1.015 * words / sentences - 84.6 * syllables / words
