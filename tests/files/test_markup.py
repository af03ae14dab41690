"""Markdown, reStructuredText and HTML: what counts as prose, and where it stands."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foveal.errors import InputError
from foveal.text.files import prose_of

MARKDOWN = [
    ("## Setup\n\n```\nmake all\n```\n", ""),
    ("- open [the guide](../a/b.md#c)\n- edit app.toml", "open the guide¶edit app.toml"),
    ("---\ntitle: Owls\ntags: [a]\n---\n# Owls\nThey hunt.", "Owls¶They hunt."),
    ('+++\ntitle = "Owls"\n+++\nThey hunt.', "They hunt."),
    ("---\n\nThey hunt.\n\n---\n\nThey sleep.", "They hunt.¶They sleep."),
    ("Owls *hunt* **small**\nmice &amp; ~~rats~~ \\*.", "Owls hunt small mice & rats *."),
    ("Run `make`. Then `a`, `b`, or stop.", "Run. Then, or stop."),
    ("It ends. `make` builds it.", "It ends.¶builds it."),
    ("- `--fast`: skips tests", "skips tests"),
    ("See [it][a] or <https://a.example/b>.\n\n[a]: it.md 'Title'", "See it or."),
    ("[it](now) now ![an owl](owl.png)", "it now"),
    ("Text.\n\n    indented code\n\n> Quoted\n> words.", "Text.¶Quoted words."),
    ("| Owl | Owl |\n|---|---|\n| barn \\| hay | hay |", "Owl¶Owl¶barn | hay¶hay"),
    ("Owls[^1] hunt.\n\n[^1]: Most do.", "Owls hunt.¶Most do."),
    ('!!! note "Mind"\n\n    Owls bite.\n\n=== "Tab"\n\n    Run.', "Owls bite.¶Run."),
    (":::tip\nOwls bite.\n:::\n\n> [!NOTE]\n> Run.", "Owls bite.¶Run."),
    ("- [x] Feed owls\n- [ ] Sleep :tada:", "Feed owls¶Sleep"),
    ("It is $x^2$ and costs $5 or $6.\n\n$$\ny\n$$", "It is and costs $5 or $6."),
    (
        "# Owls {#owls}\n{{< figure a >}}\n{% highlight c %}\nint a;\n{% endhighlight %}\nGo",
        "Owls¶Go",
    ),
    ("import A from 'a';\n\nimport duties rose.", "import duties rose."),
    ("<div>\nOwls &amp; bats\n<script>a()</script>\n</div>\n\n<!-- no -->", "Owls & bats"),
    ("> <p>Owls\n> hunt</p>", "Owls hunt"),
    ("Press <kbd>Q</kbd> now<br>or <pre> never\n\nNext.", "Press now\nor¶Next."),
    ("Rain falls,  \nowls call.", "Rain falls,\nowls call."),
]
RST = [
    ("Setup\n=====\n\n::\n\n    make all", ""),
    ("Owls\n====\n\nOwls *hunt*\nmice.\n\n* one\n* two", "Owls¶Owls hunt mice.¶one¶two"),
    ("====\nOwls\n====\n\nOwls hunt.", "Owls¶Owls hunt."),
    (":orphan:\n:author: A\n\nRun this::\n\n    make all\n\nUse ``Use``.", "Run this:¶Use."),
    ("See `it <now>`_ now [1]_.\n\n.. [1] A note.\n.. _a: b.html", "See it now.¶A note."),
    ("Read :ref:`the guide <guide>` on :func:`on` :term:`owls`.", "Read the guide on owls."),
    (".. code-block:: c\n   :linenos:\n\n   int a;\n\n.. toctree::\n\n   intro\n\n.. no", ""),
    (".. note:: Owls bite.\n\n.. seealso:: Bats do\n   too.", "Owls bite.¶Bats do too."),
    ("Go.\n\n.. function:: f(a)\n   :async:\n\n   Feeds a bird.", "Go.¶Feeds a bird."),
    (".. versionadded:: 3.1 Owls came.\n\n.. contents:: Here", "Owls came."),
    ("=== ===\nOwl Bat\n=== ===\nhay fig\n=== ===", "Owl¶Bat¶hay¶fig"),
    ("owl\n   A bird.\n\n| Rain falls,\n| owls call.", "owl¶A bird.¶Rain falls,\nowls call."),
    (">>> 1 + 1\n2\n\n.. raw:: html\n\n   <p>No</p>\n\nA \\*star\\*.", "A *star*."),
]
HTML = [
    ("---\nlayout: a\n---\n{% if a < b %}<p>Hi {{ name }} there{# no #}", "Hi there"),
    ("<p>Open <code>{{</code> and close <code>}}</code> it.", "Open and close it."),
    ("<title>No</title><style>p{}</style><h1>Owls</h1>Hunt<script>a<b</script>", "Owls¶Hunt"),
    ("<nav><a>Home</a></nav><ul><li>one<li>two</ul><footer>©</footer>", "one¶two"),
    ("<p>Skip<div class=sidebar><main><p>Owls</main></div><p>Legal", "Owls"),
    ("<header><h1>Owls</h1>Log in</header><p>They hunt.", "Owls¶They hunt."),
    ("<header><h1>Site</h1></header><article><header><h1>Owls</h1></header>Go", "Owls¶Go"),
    ("<p>O<b>wl</b>s&nbsp;&amp;\n   caf&eacute; &#8212; a < b AT&T", "Owls & café — a < b AT&T"),
    ("<p hidden>No<p>Yes<p style='display: none'>No<p aria-hidden=true>No", "Yes"),
    ("<pre>int a;</pre><p>Use <code>a</code>.<sup><a href=#n>1</a></sup>", "Use."),
    ("<table><tr><td>one<td>two<tr><td>three</table>", "one¶two¶three"),
    ("One<br>two<br/><br>three<svg><text>no</text></svg>", "One\ntwo¶three"),
    ("<h2 id=menu>Menu<a class=headerlink>#</a></h2><div class='menu a'>No</div>Go", "Menu¶Go"),
    ("<h1>Setup</h1><pre>make</pre>", ""),
    ("<p><![if a]><span style='mso-list:Ignore'>·</span><![endif]>Owls<![odd]>", "Owls"),
    ("<ul>" + "<li><p>a" * 300 + "</ul>", "¶".join("a" * 300)),
    ("<p><font face=a>a" * 300, "¶".join("a" * 300)),
]
CASES = [
    pytest.param(name, source, wanted, id=f"{name}-{number}")
    for name, cases in {"a.md": MARKDOWN, "a.rst": RST, "a.html": HTML}.items()
    for number, (source, wanted) in enumerate(cases)
]


@pytest.mark.parametrize(("name", "source", "wanted"), CASES)
def test_only_prose_is_read_and_each_word_is_located(name, source, wanted):
    prose = prose_of(source.encode(), name)
    assert prose.text == wanted.replace("¶", "\n\n")
    words = list(re.finditer(r"\b[A-Za-z]", prose.text))
    places = [prose.locate(word.start()) for word in words]
    assert [source.split("\n")[line - 1][column - 1] for line, column in places] == [
        word[0] for word in words
    ]
    assert places == sorted(set(places))


@pytest.mark.parametrize(
    ("name", "source", "place"),
    [
        ("a.txt", "One.\r\n\r\n  Go now.", (3, 3)),
        ("a.md", "# A\r\n\r\n> - [it](Go) Go now.", (3, 14)),
        ("a.md", "`Go` <a href='Go'>Go</a> now.", (1, 19)),
        ("a.rst", "``Go`` and `it <Go>`_\nthen Go now.", (2, 6)),
        ("a.rst", ".. class:: A\n\n   .. method:: Go()\n\n      Go now.", (5, 7)),
        ("a.html", "<p title=Go>\n&lt;&eacute;&gt; Go now.", (2, 18)),
    ],
)
def test_a_word_is_not_confused_with_the_same_word_in_markup(name, source, place):
    prose = prose_of(source.encode(), name)
    assert prose.locate(prose.text.index("Go now")) == place


def test_rst_includes_no_other_file(tmp_path):
    (tmp_path / "other.txt").write_text("Private words.")
    source = f".. include:: {tmp_path}/other.txt\n\n.. csv-table::\n   :file: {tmp_path}/other.txt"
    assert prose_of(source.encode(), "a.rst").text == ""


PIECES = (
    "owl|Bat.| |\n|\n\n|    |\t|*|**|_|`|``|[|]|(|)|<|>|<p>|</p>|<b>|<!--|-->|<![|&|&amp;|#|- |1. "
    "|.. |::|:a:|===|---|$|\\|{{|}}|!!! a|[^1]|: |é|\f|\u2028|.. a:: |+-+"
).split("|")


@pytest.mark.parametrize("name", ["a.md", "a.rst", "a.html"])
@given(pieces=st.lists(st.sampled_from([*PIECES, "|"]), max_size=40))
def test_any_markup_gives_tidy_prose_within_the_source(name, pieces):
    source = "".join(pieces)
    prose = prose_of(source.encode(), name)
    assert not re.search(r"^\s|\s$|  | \n|\n |\n\n\n", prose.text)
    for offset in range(len(prose.text)):
        line, column = prose.locate(offset)
        assert 1 <= line <= source.count("\n") + 1 and column >= 1


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.html", "<div>" * 100_000 + "Owls"),
        ("a.md", ">" * 5000 + " Owls"),
        ("a.rst", "".join(" " * depth + "Owls\n\n" for depth in range(600))),
    ],
    ids=["html", "md", "rst"],
)
def test_deep_nesting_is_refused(name, source):
    with pytest.raises(InputError, match="nested"):
        prose_of(source.encode(), name)


@pytest.mark.parametrize(
    ("source", "message"),
    [("a " * 50_001, "line over the limit"), ("*a\n" * 1001, "unclosed marks")],
    ids=["line", "marks"],
)
def test_rst_that_docutils_would_drop_or_stall_on_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        prose_of(source.encode(), "a.rst")
