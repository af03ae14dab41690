import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

import foveal
from foveal.readability import heatmap
from foveal.text.phrases import duration
from foveal.web import panels
from foveal.web.rewrite import runs

MARKUP = 'The <script>alert("owls")</script> & </textarea><img src=x onerror=f()> are {{ text }}.'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(str(html))
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def report(cli, tmp_path):
    """Writes the texts to files, and returns the path of their report."""

    def run(*texts, options=()):
        paths = [tmp_path / f"<img src=x> {number}.txt" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        output = tmp_path / "out" / "report.html"
        done = cli("report", *paths, "-o", output, *options)
        assert (done.code, done.err) == (0, "")
        return output

    return run


@pytest.fixture
def rewritten(example):
    start, end = example.index("Consensus"), example.index("When enough")
    return (
        example[:start].replace("inspects", "checks") + "The best dance wins.\n\n" + example[end:]
    )


@pytest.mark.parametrize("count", [1, 2])
def test_a_report_is_self_contained_and_text_stays_text(report, example, count, tmp_path):
    html = report(*[f"{MARKUP} {example}", f"{example} {MARKUP}"][:count]).read_text("utf-8")
    page = Page(html)
    assert MARKUP in page.text
    assert "<img src=x> 0.txt" in page.text
    assert not {"script", "img", "textarea"} & page.tags
    links = [value for name, value in page.attributes if name in ("href", "src")]
    targets = {f"#{value}" for name, value in page.attributes if name == "id"}
    assert all(link in targets or link.startswith("data:") for link in links)
    assert not re.search(r"url\(|@import", html)
    assert str(tmp_path) not in html


def test_a_text_with_no_score_gets_the_reason(report):
    page = Page(report("Der Zug kommt heute leider später an.").read_text("utf-8"))
    assert "Not scored: not English" in page.text
    assert "später" in page.text


def test_standard_input_and_output(cli):
    run = cli("report", "-", "-o", "-", stdin=b"The dog dug a deep hole.")
    assert run.out.startswith("<!doctype html>")
    assert "too short" in run.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.html", "-o", "a.html"], "is an input"),
        ([".", "-o", "a.html"], "is an input"),
        (["a.html", "-o", "b.txt"], "ends in .html"),
        (["missing.txt", "-o", "a.html"], "missing.txt"),
        (["a.html", "b.txt"], "b.txt: cannot be compared"),
        (["-", "-"], "only one"),
    ],
)
def test_refusals_lose_nothing(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    files = {"a.html": "<p>Bees hum.</p>", "b.txt": "***"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    run = cli("report", *arguments)
    assert run.code == 2
    assert message in run.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


PIECES = ["The owl", "hunts", "ubiquitous", "<b>", "&amp;", '"', ".", " ", " ", "\n\n", "***", "🦉"]


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_the_heat_map_holds_the_whole_text(pieces):
    document = foveal.score("".join(pieces[::2]) + " The owl hunts " + "".join(pieces[1::2]))
    page = Page(panels.marked_text(document))
    assert "".join(page.text.split()) == "".join(document.text.split())
    assert page.tags <= {"div", "p", "span"}


def test_bullets_and_stars_keep_their_lines():
    html = panels.marked_text(foveal.score("• Owls hunt 🦉\n\n***\n\n• Bees\nhum.\n\n***\n"))
    paragraphs = [Page(part).text.split() for part in html.split("<p>")[1:]]
    assert paragraphs == [["•", "Owls", "hunt", "🦉"], ["***"], ["•", "Bees", "hum."], ["***"]]


def test_a_long_text_s_bars_cover_every_sentence_once():
    document = foveal.score("Bees hum. The old queen leaves with the workers. " * 70)
    bars = panels.bars(document.sentences)
    assert len(bars) == panels.MAX_BARS
    assert [n for bar in bars for n in range(bar.first, bar.last + 1)] == list(range(1, 141))
    assert bars[-1].left + bars[-1].width == pytest.approx(1)


def test_changed_words_are_told_from_kept_ones():
    [change] = foveal.compare("She inspects a hollow tree.", "She checks a tree.").changes
    old, new = ([run.text for run in side if run.changed] for side in runs(change))
    assert (old, new) == (["inspects", "hollow"], ["checks"])


@pytest.mark.parametrize(
    ("seconds", "words"),
    [
        (0.2, "1 s"),
        (59.6, "1 min"),
        (188, "3 min 10 s"),
        (599, "10 min"),
        (3590, "1 h 0 min"),
        (7500, "2 h 5 min"),
    ],
)
def test_duration(seconds, words):
    assert duration(seconds) == words


def test_a_notebook_shows_the_start_of_a_long_text():
    html = foveal.score("Bees hum. " * heatmap.NOTEBOOK_WORDS)._repr_html_()
    assert "The first 2,500 of 5,000 sentences" in html
    assert foveal.score("")._repr_html_() == "<p>Not scored: no prose.</p>"


def shaded(scope):
    return scope.locator(".heat-text span[class]").evaluate_all(
        """spans => spans.filter(s => getComputedStyle(s).backgroundColor != "rgba(0, 0, 0, 0)")
                         .map(span => span.textContent)"""
    )


def slow_words(document, reader):
    slow_ms = heatmap.HEAT_STEPS_MS[reader][0]
    return [word.text for word in document.words if getattr(word, reader).total_ms >= slow_ms]


def test_the_switches(page, report, example):
    document = foveal.score(example)
    page.goto(report(example, options=["--target", "b2"]).as_uri())
    assert page.inner_text("#grade") == f"{document.grade:.1f}"
    assert "{:.1f}–{:.1f}".format(*document.grade_interval) in page.inner_text("#summary")
    assert shaded(page) == slow_words(document, "native")
    page.click("label:text('Learner')")
    assert shaded(page) == slow_words(document, "learner") != slow_words(document, "native")

    assert page.is_checked("[value=B2]")
    for level in ["A1", "B1", "C2"]:
        page.click(f"label:text('{level}')")
        underlined = page.locator(".heat-text [id]").evaluate_all(
            """spans => spans.filter(s => getComputedStyle(s).textDecorationLine == "underline")
                             .map(span => span.textContent)"""
        )
        assert underlined == [s.text for s in document.sentences if s.cefr > level]
        assert f"{len(underlined)} of {document.sentence_count} above" in page.inner_text("#hard")
        assert ("mediocre" in page.inner_text("#words")) == (level != "C2")
        assert ("scouts" in page.inner_text("#words")) == (level == "A1")


def test_a_rewrite(page, report, example, rewritten):
    page.goto(report(example, rewritten).as_uri())
    assert "easier than before" in page.inner_text("#outcome").lower()
    assert page.locator("del").first.inner_text() == "inspects"
    assert page.locator("ins").first.inner_text() == "checks"
    assert "mediocre" in page.inner_text("section:has(h2:text('Hard words removed'))")
    assert "0 words" in page.inner_text("section:has(h2:text('Hard words added'))")
    page.goto(report(rewritten, example).as_uri())
    assert "harder than before" in page.inner_text("#outcome").lower()
    page.goto(report(example, example).as_uri())
    assert page.inner_text("#outcome") == "The same wording"


@pytest.mark.parametrize("count", [1, 2])
def test_a_phone_and_paper(page, report, example, rewritten, count):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(report(*[example + "x" * 200, rewritten][:count]).as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.emulate_media(media="print", color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(35, 38, 46)"
    assert page.inner_text("#controls").split()[:4] == ["Reader", "Native", "Target", "B1"]


def test_each_notebook_display_has_its_own_switch(page, example):
    document = foveal.score(f"{example} {MARKUP}")
    page.set_content(document._repr_html_() * 2)
    first, second = page.locator(".foveal").all()
    second.get_by_label("Learner").first.check()
    assert shaded(first) == slow_words(document, "native")
    assert shaded(second) == slow_words(document, "learner")
    assert MARKUP in first.inner_text()
