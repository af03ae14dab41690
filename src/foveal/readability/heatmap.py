"""A scored text as HTML, with each word shaded by its predicted reading time."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from html import escape
from importlib.resources import files

from foveal.readability.results import Document, Sentence, Word
from foveal.text.lines import LINE_BREAK

# Total reading time at which each shade starts. The scales are the same for every text, so that an
# easier rewrite really looks cooler. On the natives' scale, most of a learner's page would glow.
HEAT_STEPS_MS = {"native": (320, 380, 450, 550), "learner": (480, 570, 670, 800)}
NOTEBOOK_WORDS = 5_000  # a notebook stores every display in its file

_EMPTY_PARAGRAPH = re.compile(r"<p>\s*</p>")


def heat_step(reader: str, total_ms: float) -> int:
    """0 for a word that gets no shade, up to 4 for the slowest."""
    return bisect_right(HEAT_STEPS_MS[reader], total_ms)


def stylesheet() -> str:
    """The CSS for this module's markup, which must stand inside an element of class `foveal`."""
    return files("foveal.readability").joinpath("heatmap.css").read_text(encoding="utf-8")


def legend_html() -> str:
    """The shades, each with the time at which it starts."""
    legends = []
    for reader, times in HEAT_STEPS_MS.items():
        steps = (f'<span class="{reader[0]}{i}">{ms}</span>' for i, ms in enumerate(times, 1))
        legends.append(f'<span class="heat-legend {reader}">{"".join(steps)} ms a word</span>')
    return "".join(legends)


def heat_text_html(
    text: str,
    sentences: Sequence[Sentence],
    attributes: Callable[[Sentence], str] = lambda sentence: "",
) -> str:
    """Paragraphs of the shaded `sentences` of `text`, with whatever stands between them.

    `attributes` gives the HTML attributes of a sentence's element.
    """
    parts = []
    end, paragraph = 0, 0
    for sentence in sentences:
        gap = text[end : sentence.start]
        parts.append(escape(gap) if end and sentence.paragraph == paragraph else _broken(gap))
        parts.append(f"<span {attributes(sentence)}>{_sentence_html(text, sentence)}</span>")
        end, paragraph = sentence.end, sentence.paragraph
    html = f"<p>{''.join(parts)}{_broken(text[end:])}</p>"
    return f'<div class="heat-text">{_EMPTY_PARAGRAPH.sub("", html)}</div>'


def heat_map_html(document: Document) -> str:
    """A self-contained display with no script: the level, a native/learner switch, the text."""
    if document.grade_interval is None:
        return f"<p>Not scored: {escape(str(document.unscored))}.</p>"
    text, sentences = document.text, document.sentences
    note = ""
    if document.word_count > NOTEBOOK_WORDS:
        cut = document.words[NOTEBOOK_WORDS].start
        sentences = [sentence for sentence in sentences if sentence.start < cut]
        text = text[: sentences[-1].end]
        note = (
            f"<p><i>The first {len(sentences):,} of {document.sentence_count:,} sentences.</i></p>"
        )
    low, high = document.grade_interval
    # The form keeps the switches of two displays apart. The last classes keep MathJax off "$5".
    return (
        f'<div class="foveal notebook tex2jax_ignore mathjax_ignore"><style>{stylesheet()}</style>'
        f"<b>Grade {document.grade:.1f}</b> (80% interval {low:.1f} to {high:.1f}) · "
        f"<b>CEFR {document.cefr}</b><form>"
        '<label><input type="radio" name="reader" value="native" checked> Native</label>'
        '<label><input type="radio" name="reader" value="learner"> Learner</label>'
        f"{legend_html()}</form>{heat_text_html(text, sentences)}{note}</div>"
    )


def _broken(gap: str) -> str:
    """What stands between paragraphs, such as a bullet or a row of stars, each on its own line."""
    return LINE_BREAK.sub("</p><p>", escape(gap))


def _sentence_html(text: str, sentence: Sentence) -> str:
    parts: list[str] = []
    end = sentence.start
    for word in sentence.words:
        parts += escape(text[end : word.start]), _word_html(word)
        end = word.end
    return "".join(parts) + escape(text[end : sentence.end])


def _word_html(word: Word) -> str:
    native_ms, learner_ms = word.native.total_ms, word.learner.total_ms
    native, learner = heat_step("native", native_ms), heat_step("learner", learner_ms)
    if not native and not learner:
        return escape(word.text)
    why = f" ({', '.join(reasons)})" if (reasons := word.reasons) else ""
    title = f"native {native_ms:.0f} ms, learner {learner_ms:.0f} ms{why}"
    return f'<span class="n{native} l{learner}" title="{title}">{escape(word.text)}</span>'
