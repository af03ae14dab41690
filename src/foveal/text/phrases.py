"""Times and counts as the terminal and the pages word them."""


def duration(seconds: float) -> str:
    """A reading time, no more exact than is useful: "42 s", "3 min 10 s", "25 min", "2 h 5 min"."""
    if seconds < 59.5:
        return f"{max(round(seconds), 1)} s"
    if seconds < 595:
        minutes, rest = divmod(round(seconds / 5) * 5, 60)
        return f"{minutes} min {rest} s" if rest else f"{minutes} min"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 row", "2,000 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
