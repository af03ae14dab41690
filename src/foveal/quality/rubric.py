"""The rating scale of Mathias et al. (2018, Table 2)."""

PROPERTIES = ("organization", "coherence", "cohesion")
QUALITY = "quality"
LOWEST, HIGHEST = 1, 4
GRADES = ("bad", "OK", "good", "very good")


def quality_of(organization: float, coherence: float, cohesion: float) -> float:
    """Overall quality, from 1 to 10."""
    return organization + coherence + cohesion - 2


def describe(name: str, rating: float) -> str:
    """The rubric's word for the grade nearest to a rating of the property `name`, or of quality."""
    grade = (rating + 2) / len(PROPERTIES) if name == QUALITY else rating
    return GRADES[min(max(int(grade + 0.5), LOWEST), HIGHEST) - LOWEST]
