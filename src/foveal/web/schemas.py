"""The bodies of the API's requests and answers, from which its OpenAPI spec is made."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

MAX_CHARACTERS = 1_000_000
MAX_JSON_BYTES = 16_000_000

Level = Literal["A1", "A2", "B1", "B2", "C1", "C2"]
Reader = Literal["native", "learner"]
Text = Annotated[
    str,
    Field(
        max_length=MAX_CHARACTERS,
        description="Plain prose. Markup is not removed: /api/read does that.",
        examples=["Owls hunt mice at night."],
    ),
]
Model = Annotated[
    Literal["default", "fast"] | None,
    Field(description="A shipped model, in place of the one that the server was started with."),
]
Offset = Annotated[int, Field(description="Counts Unicode code points from 0, as Python does.")]
CefrValue = Annotated[float, Field(description="The level on a line, 1.0 = A1 to 6.0 = C2.")]
Difficulty = Annotated[float, Field(description="Higher is harder, in SDs of school texts.")]
Mark = Annotated[float | None, Field(description="From 1 (bad) to 4 (very good).")]
Unscored = Annotated[
    str | None, Field(description='Why the scores are null: "no prose" or "not English".')
]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class TextRequest(_Body):
    text: Text


class ScoreRequest(TextRequest):
    model: Model = None


class CompareRequest(_Body):
    first: Text
    second: Text
    model: Model = None


class WordListRequest(ScoreRequest):
    level: Level = Field("B1", description="The learners' level. Words above it are listed.")


class ReportRequest(ScoreRequest):
    title: str = Field("Readability report", max_length=500)
    target: Level = Field("B1", description="The target level that the page opens with.")
    reader: Reader = Field("native", description="The heat map that the page opens with.")


class Refusal(BaseModel):
    detail: str = Field(description="What was wrong, in one line.")


class Gaze(BaseModel):
    """Predicted means over readers, with a skipped word counted as 0 ms."""

    first_pass_ms: float
    go_past_ms: float
    total_ms: float
    skip_probability: float


class Span(BaseModel):
    text: str
    start: Offset
    end: Offset


class Word(Span):
    native: Gaze
    learner: Gaze
    reasons: list[str] = Field(description='Of "rare", "long", "late-learned" and "number".')


class Sentence(Span):
    paragraph: int = Field(description="Counts from 0.")
    cefr: Level
    cefr_value: CefrValue
    difficulty: Difficulty
    native_seconds: float
    learner_seconds: float


class Summary(BaseModel):
    """The scores of a whole text."""

    difficulty: Difficulty | None
    grade: float | None = Field(description="US school grade.")
    grade_interval: tuple[float, float] | None = Field(description="An 80% interval.")
    cefr: Level | None
    cefr_value: CefrValue | None
    native_seconds: float | None
    learner_seconds: float | None
    flesch_kincaid_grade: float | None
    flesch_reading_ease: float | None
    word_count: int
    sentence_count: int
    unscored: Unscored


class Document(Summary):
    """The scores of a text, with those of its sentences and words."""

    sentences: list[Sentence]
    words: list[Word]


class Change(BaseModel):
    """Sentences of the first text, and those that stand in their place. One side may be empty."""

    first: list[Sentence]
    second: list[Sentence]
    learner_seconds_saved: float


class Comparison(BaseModel):
    first_is_harder: float | None = Field(description="A probability; null if one is unscored.")
    first: Summary
    second: Summary
    changes: list[Change]


class WeakLink(Span):
    """A sentence that does not follow well from the one before it."""

    previous_start: Offset
    previous_end: Offset
    strength: float = Field(description="From 0 to 1; lower is weaker.")
    reasons: list[str]


class Rating(BaseModel):
    organization: Mark
    coherence: Mark
    cohesion: Mark
    quality: float | None = Field(description="The sum of the three minus 2, from 1 to 10.")
    unscored: Unscored
    unrated: dict[str, str] = Field(description="Why a rating is null, by its name.")
    weak_links: list[WeakLink] = Field(description="The weakest first.")


class Entry(BaseModel):
    """A word to teach, with every use of it or of its regular forms."""

    word: str
    cefr: Level
    uses: list[Span]


class WordList(BaseModel):
    words: list[Entry]
    unscored: Unscored


class Prose(BaseModel):
    text: str
    unread: str | None = Field(description="Says so if a part, such as a scanned page, is missing.")
