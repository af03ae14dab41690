"""Builders of small Word and PDF files, so that each test shows what its file holds."""

import io
import zipfile

import pytest

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STYLES = {"Heading1": "heading 1", "SourceCode": "Source Code", "TOC1": "toc 1"}
FONTS = {"roman": "Helvetica", "bold": "Helvetica-Bold", "code": "Courier"}


def docx(*paragraphs, **parts):
    """Each paragraph is a text, a (style, text) pair, or XML. `parts` are further XML files."""

    def xml(paragraph):
        style, text = paragraph if isinstance(paragraph, tuple) else ("", paragraph)
        if text.startswith("<w:"):
            return text
        properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
        return f"<w:p>{properties}<w:r><w:t>{text}</w:t></w:r></w:p>"

    parts["document"] = f"<w:body>{''.join(map(xml, paragraphs))}</w:body>"
    parts["styles"] = "".join(
        f'<w:style w:type="paragraph" w:styleId="{key}"><w:name w:val="{name}"/></w:style>'
        for key, name in STYLES.items()
    )
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {W}>{content}</w:{name}>")
    return data.getvalue()


def pdf(*pages, turned=False):
    """A page is "scan", or a list of (left, top, text[, size[, font]]) in points."""

    def draw(left, top, text, size=11, font="roman"):
        place = f"0 1 -1 0 {top} {left}" if turned else f"1 0 0 1 {left} {792 - top}"
        return f"BT /{font} {size} Tf {place} Tm <{text.encode('cp1252').hex()}> Tj ET"

    fonts = " ".join(
        f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for key, name in FONTS.items()
    )
    scan = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"
    box = "[0 0 792 612] /Rotate 90" if turned else "[0 0 612 792]"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
    ]
    for page in pages:
        stream = scan if page == "scan" else "\n".join(draw(*line) for line in page)
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox {box} /Contents {len(objects) + 2} 0 R "
            f"/Resources << /Font << {fonts} >> >> >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + end).encode()


@pytest.fixture
def make_docx():
    return docx


@pytest.fixture
def make_pdf():
    return pdf
