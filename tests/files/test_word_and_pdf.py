import textwrap

import pytest

from foveal.errors import InputError
from foveal.text.files import docx, pdf, prose_of

STORY = (
    "The barn owl hunts over the wet fields at night, and it listens for mice that move under the "
    "long grass. Its wings make almost no sound, so the mice cannot hear it come."
)


def column(text, left=72, top=100, width=70):
    return [(left, top + 14 * at, line) for at, line in enumerate(textwrap.wrap(text, width))]


def blocks(data, name="a.pdf"):
    return prose_of(data, name).text.split("\n\n")


def test_word_gives_body_tables_and_notes(make_docx):
    data = make_docx(
        ("TOC1", "Owls 3"),
        ("Heading1", "Owls"),
        "<w:p><w:r><w:t>They hu</w:t></w:r><w:del><w:r><w:delText>rt</w:delText></w:r></w:del>"
        '<w:ins><w:r><w:t>nt.</w:t></w:r></w:ins><w:r><w:footnoteReference w:id="1"/></w:r></w:p>',
        ("SourceCode", "make all"),
        "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>one</w:t></w:r></w:p></w:tc>"
        "<w:tc><w:p><w:r><w:t>&lt;b&gt;two</w:t></w:r></w:p></w:tc></w:tr></w:tbl>",
        '<w:p><w:r><w:t>End</w:t><w:br w:type="page"/><w:t>Start</w:t></w:r></w:p>',
        footnotes='<w:footnote w:id="1"><w:p><w:r><w:t>Most do.</w:t></w:r></w:p></w:footnote>',
        header1="<w:p><w:r><w:t>Page 1</w:t></w:r></w:p>",
    )
    wanted = ["Owls", "They hunt.", "one", "<b>two", "End\nStart", "Most do."]
    assert blocks(data, "a.docx") == blocks(data, "no suffix") == wanted
    assert prose_of(data, "a.docx").locate(0) is None


def test_a_word_file_that_expands_too_far_is_refused(make_docx):
    data = make_docx(" " * docx.MAX_EXPANDED_BYTES)
    with pytest.raises(InputError, match="expands to over the limit of 50 MB"):
        prose_of(data, "a.docx")


def test_a_deeply_nested_word_file_is_refused(make_docx):
    with pytest.raises(InputError, match="nested"):
        prose_of(make_docx("<w:ins>" * 5000 + "</w:ins>" * 5000), "a.docx")


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.docx", b"", "damaged"),
        ("a.docx", b"PK\x05\x06" + bytes(18), "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(99), "password or is an old .doc"),
        ("a.pdf", b"%PDF-1.4 cut", "damaged"),
        ("a.pdf", b"", "damaged"),
        ("a.odt", b"PK", "cannot read .odt files; save it as"),
        ("a.txt", b"{\\rtf1 Owls}", "cannot read .rtf"),
    ],
    ids=range(7),
)
def test_unreadable_files_say_why(name, data, message):
    with pytest.raises(InputError, match=f"^{name}: .*{message}"):
        prose_of(data, name)


@pytest.mark.parametrize("turned", [False, True])
def test_pdf_headings_paragraphs_and_lists_stay_apart(make_pdf, turned):
    page = [(72, 86, "Barn owls", 11, "bold"), *column(STORY), *column(STORY, top=156)]
    page += [(72, 198, "• soft wings"), (72, 212, "• sharp ears"), (72, 226, "1. watch them")]
    page += [(72, 254, "make all", 11, "code"), (72, 280, "Barn owl"), (300, 280, "Wet fields")]
    assert blocks(make_pdf(page, turned=turned)) == [
        *["Barn owls", STORY, STORY, "soft wings", "sharp ears", "watch them"],
        *["Barn owl", "Wet fields"],
    ]


def test_a_sentence_runs_past_page_numbers_and_running_heads(make_pdf):
    pages = [
        [(72, 50, "A Book of Birds"), (72, 100, line), (290, 750, f"Page {number} of 3")]
        for number, line in enumerate(textwrap.wrap(STORY, 70), 1)
    ]
    assert blocks(make_pdf(*pages)) == [STORY]


def test_a_single_page_loses_its_number(make_pdf):
    assert blocks(make_pdf([*column(STORY), (300, 750, "7")])) == [STORY]


def test_columns_are_read_in_turn(make_pdf):
    first, second = STORY.split(" that ")
    page = column(f"{first} that", width=28) + column(second, left=320, width=28)
    assert blocks(make_pdf(page)) == [STORY]


def test_double_spaced_typescript_is_prose(make_pdf):
    lines = enumerate(textwrap.wrap(STORY, 60))
    page = [(72, 100 + 26 * at, line, 11, "code") for at, line in lines]
    assert blocks(make_pdf(page)) == [STORY]


def test_hyphens_at_line_ends_are_kept_only_in_compounds(make_pdf):
    lines = ["This is one very good exam-", "ple of a plan that was half-", "baked from the start."]
    page = [(72, 100 + 14 * at, line) for at, line in enumerate(lines)]
    assert blocks(make_pdf(page)) == [
        "This is one very good example of a plan that was half-baked from the start."
    ]


def test_a_scanned_pdf_says_so(make_pdf):
    for pages in (["scan"], ["scan", "scan", column(STORY)]):
        with pytest.raises(InputError, match=r"scanned.*OCR"):
            prose_of(make_pdf(*pages), "a.pdf")


def test_a_scanned_page_among_others_is_reported(make_pdf):
    prose = prose_of(make_pdf("scan", column(STORY)), "a.pdf")
    assert prose.text == STORY
    assert prose.unread.startswith("1 of 2 pages")


def test_too_many_pages_are_refused(make_pdf):
    with pytest.raises(InputError, match="over the limit of 5,000"):
        prose_of(make_pdf(*[[]] * (pdf.MAX_PAGES + 1)), "a.pdf")


def test_the_same_prose_is_read_from_every_format(make_docx, make_pdf):
    item = "It didn’t eat the café’s “half-baked” pie."
    files = {
        "a.txt": f"Owls\r\n\r\n{STORY}\r\n\r\n{item}".encode("cp1252"),
        "a.md": f"# Owls\n{textwrap.fill(STORY)}\n\n- {item}".encode("utf-8-sig"),
        "a.rst": f"Owls\n====\n\n{textwrap.fill(STORY)}\n\n* {item}".encode(),
        "a.HTML": f"<h1>Owls</h1><p>{textwrap.fill(STORY)}<li>{item}".encode("utf-16"),
        "a.docx": make_docx(("Heading1", "Owls"), STORY, item),
        "a.pdf": make_pdf([(72, 80, "Owls", 18), *column(STORY), (72, 150, f"• {item}")]),
    }
    for name, data in files.items():
        assert blocks(data, name) == ["Owls", STORY, item], name
