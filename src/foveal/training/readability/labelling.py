"""Has teachers label real and generated prose. Each finished part is kept, to resume from."""

import hashlib
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from foveal.drafts import replacing
from foveal.training.corpora.graded import Graded
from foveal.training.readability.data import Corpora, texts_of
from foveal.training.readability.prose import Sieve, sentences_of, unlabelled_passages
from foveal.training.readability.settings import Settings
from foveal.training.readability.teacher import train_teacher
from foveal.training.readability.writer import train_writer

WRITER = "openai-community/gpt2"

Log = Callable[[str], None]

_PART = {"cpu": 500, "cuda": 20_480}  # texts
_OPENINGS = ("clear", "cefr_sp", "readme_pp", "wiki_kauchak", "swipe")
_WRITTEN_FOR_SENTENCES = 20_000


class Labelled(NamedTuple):
    """Model-labelled passages, with a difficulty, and their sentences, with a CEFR value."""

    printed: list[Graded]
    written: list[Graded]
    sentences: list[Graded]


def label_prose(corpora: Corpora, settings: Settings, work: Path, log: Log) -> Labelled:
    """Each teacher of passages labels a share of them, and the student learns their mean."""
    printed = unlabelled_passages(
        corpora, settings.nltk_data, settings.seed, every=settings.written > 0
    )
    written = _write(corpora, printed, settings, work, log)

    def label(rated: list[Graded], number: int, *groups: list[str]) -> list[list[Graded]]:
        log(f"tuning teacher {number + 1} of {settings.teachers + 1}")
        checkpoint, seed = work / f"teacher-{number}.safetensors", settings.seed + number
        teacher = train_teacher(
            str(settings.teacher), rated, seed, settings.device, checkpoint, log
        )
        labelled: list[list[Graded]] = []
        size = _PART[settings.device]
        for texts in groups:
            levels: list[float] = []
            for start in range(0, len(texts), size):
                part = texts[start : start + size]
                levels += _kept(work, [number, part], partial(teacher.label, part))
                log(f"labelled {len(levels):,} of {len(texts):,} texts")
            pairs = zip(texts, levels, strict=True)
            labelled.append([Graded("model_labelled", *pair, "train") for pair in pairs])
        return labelled

    count, school = settings.teachers, corpora.split("clear", "train")
    shares = [label(school, n, printed[n::count], written[n::count]) for n in range(count)]
    (sentences,) = label(
        corpora.split("cefr_sp", "train") + corpora.split("readme_pp", "train"),
        count,
        sentences_of(printed + written[:_WRITTEN_FOR_SENTENCES]),
    )
    real, generated = ([item for share in shares for item in share[n]] for n in (0, 1))
    return Labelled(real, generated, sentences)


def _write(
    corpora: Corpora, printed: list[str], settings: Settings, work: Path, log: Log
) -> list[str]:
    """The sound ones among `settings.written` generated passages."""
    if not settings.written:
        return []
    log("tuning the writer")
    models = 2 * [item.text for item in corpora.split("clear", "train")] + printed[::8]
    checkpoint = work / "writer.safetensors"
    writer = train_writer(WRITER, models, settings.seed, settings.device, checkpoint, log)
    texts = (texts_of(item)[0] for name in _OPENINGS for item in corpora.split(name, "train"))
    openings, sieve = sentences_of(texts) + printed, Sieve(corpora)

    def part(start: int, count: int) -> list[str]:
        return sieve.written(writer.write(openings, count, settings.seed + start))

    written: list[str] = []
    size = _PART[settings.device]
    for start in range(0, settings.written, size):
        count = min(size, settings.written - start)
        written += _kept(work, ["written", start, count], partial(part, start, count))
        log(f"wrote {start + count:,} of {settings.written:,} passages")
    return written


def _kept(work: Path, key: object, make: Callable[[], list[Any]]) -> list[Any]:
    """What `make` gives, or gave in an earlier run under the same `key`."""
    path = work / f"{hashlib.sha256(json.dumps(key).encode()).hexdigest()[:16]}.json"
    if not path.exists():
        with replacing(path) as draft:
            draft.write_text(json.dumps(make()), encoding="utf-8")
    values: list[Any] = json.loads(path.read_bytes())
    return values
