import csv
import gzip
import io

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foveal.errors import InputError
from foveal.text.tables import read_table

CLEAN = "word,time ms,note\ncafé,1200.5,NA\nThe,3,x y\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".5", ",5")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "cp1252"),
        (CLEAN.replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (SEMICOLONS, "utf-8"),
        (SEMICOLONS.replace("1200,5", "1.200,5"), "utf-8"),
        (CLEAN.replace("1200.5", '"1,200.5"'), "utf-8"),
        ("sep=;\n" + SEMICOLONS, "utf-8"),
        ("Study 2,,\nExported,today,\n\n" + CLEAN + ",,\n\n", "utf-8"),
        (CLEAN.replace(",", ", "), "utf-8"),
        ("Word\n" + CLEAN, "utf-8"),
        (CLEAN.replace("\n", ",\n"), "utf-8"),
        (CLEAN.replace("\nThe", "\n  \nThe").replace("time ms", "Time_MS "), "utf-8"),
    ],
)
@pytest.mark.parametrize("expect", [(), ("word",)])
def test_a_table_reads_the_same_however_it_was_saved(write, text, encoding, expect):
    table = read_table(write("t.csv", text, encoding), expect=expect)
    assert table.text("word").to_list() == ["café", "The"]
    assert table.text("note").to_list() == ["NA", "x y"]
    assert table.numbers(table.require("time_ms")).to_list() == [1200.5, 3]


def test_gzip_parquet_and_workbooks(tmp_path):
    frame = pl.DataFrame({"word": ["a", "b"], "ms": [1.5, 2.0]})
    (tmp_path / "t.gz").write_bytes(gzip.compress(frame.write_csv().encode()))
    frame.write_parquet(tmp_path / "t.parquet")
    frame.write_excel(tmp_path / "t.xlsx")
    for path in tmp_path.iterdir():
        assert read_table(path).numbers("ms").to_list() == [1.5, 2]
    (tmp_path / "t.gz").write_bytes((tmp_path / "t.gz").read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged gzip"):
        read_table(tmp_path / "t.gz")


def test_bare_quotation_marks_between_tabs_are_part_of_the_words(write):
    table = read_table(write("t.txt", 'id\tlabel\tms\n1\t"Come\t5\n2\tin,"\t6\n3\t"now"\t7\n'))
    assert table.text("label").to_list() == ['"Come', 'in,"', '"now"']


def test_thousands_points_follow_the_decimal_commas_of_other_columns(write):
    table = read_table(write("t.csv", "start;x\n1.250;10,5\n12.000;3,25\n"))
    assert table.numbers("start").to_list() == [1250, 12000]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a;b\n1;2\n1,234;3\n", "line 3: '1,234' in a may hold a decimal or a thousands mark"),
        ("Title\n\na,b\n1,2\n\n12 ms,3\n", "line 6: '12 ms' in a is not a number"),
        ("a,b\n1,2\ninf,3\n", "line 3: 'inf'"),
        ("a,b,c\n1,2,3\n4,5\n", "line 3: 2 cells under 3 column names"),
        ("a,b\n1,2\n4,5,6\n", "line 3: 3 cells under 2 column names"),
        ('a,b\n1,"x\ny"\nno,z\n', "line 4: 'no'"),
        (" \n", "is empty"),
    ],
)
def test_faults_are_located(write, text, message):
    with pytest.raises(InputError, match=message):
        read_table(write("t.csv", text), expect=["a"]).numbers("a")


def test_typed_columns_keep_codes_as_text(write):
    table = read_table(write("t.csv", "n,x,code,word\n1,1.5,007,NA\n.,2,008,so\n"))
    columns = [table.typed(name).to_list() for name in table.frame.columns]
    assert columns == [[1, None], [1.5, 2], ["007", "008"], ["NA", "so"]]


cells = st.text('ab é,;"\n|.', max_size=6).map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(cells, cells, cells), max_size=5), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_comes_back(tmp_path_factory, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("one", "two", "three"), *rows])
    path = tmp_path_factory.getbasetemp() / "written.csv"
    path.write_bytes(text.getvalue().encode())
    assert read_table(path, expect=["two"]).frame.rows() == rows
