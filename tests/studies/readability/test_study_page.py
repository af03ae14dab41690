import csv

import matplotlib.figure

from foveal.studies.page import Figure, Section, Table, write_page


def test_page_holds_its_tables_and_figures_and_keeps_text_inert(tmp_path):
    figure = matplotlib.figure.Figure(figsize=(1, 1))
    rows = [["<script>", 0.123456], ["=1+1", None], ["c", float("nan")]]
    blocks = ["a < b", Table("t", "A table", ["Name", "r"], rows), Figure("f", 'A "plot"', figure)]
    page = write_page(tmp_path / "out", "Study", [Section("One", blocks)]).read_text("utf-8")
    assert "<script>" not in page
    assert "a &lt; b" in page
    assert ">0.12<" in page
    assert 'src="data:image/png;base64,' in page
    assert (tmp_path / "out" / "f.png").read_bytes().startswith(b"\x89PNG")
    with (tmp_path / "out" / "t.csv").open(encoding="utf-8") as file:
        assert list(csv.reader(file))[1:] == [["<script>", "0.123456"], ["'=1+1", ""], ["c", ""]]
