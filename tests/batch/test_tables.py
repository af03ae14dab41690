"""What goes in and what comes out of a batch, format by format."""

import csv
import datetime
import decimal
import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import foveal
from foveal.batch.sources import open_source
from foveal.readability.results import DOCUMENT_FIELDS

EASY = "The cat sat on the mat. It was a big cat."
HARD = (
    "Notwithstanding considerable methodological heterogeneity, epidemiological investigations "
    "consistently demonstrate associations between socioeconomic deprivation and morbidity."
)


def load(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    with path.open(encoding="utf-8", newline="") as file:
        return list(map(json.loads, file) if path.suffix == ".jsonl" else csv.DictReader(file))


@pytest.fixture
def batch(cli, tmp_path):
    """Runs the command on `data` saved as `name`, and returns the output's rows."""

    def run(name, data, output="out.jsonl", *options):
        if isinstance(data, pa.Table):
            pq.write_table(data, tmp_path / name)
        else:
            (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        done = cli("batch", tmp_path / name, "-o", tmp_path / output, *options)
        assert done.code == 0, done.err
        assert not (tmp_path / f"{output}.partial").exists()
        return load(tmp_path / output)

    return run


def read_rows(folder, data, name="in.csv"):
    (folder / name).write_bytes(data)
    source = open_source(folder / name, "text", None)
    rows = list(source.rows())
    assert source.count == len(rows)
    return [(*row.cells, row.document.problem) for row in rows]


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.parquet"])
@pytest.mark.parametrize("name", ["in.csv", "in.jsonl", "in.parquet"])
def test_rows_keep_their_order_and_columns(batch, name, output):
    texts = {"007": "Owls hunt mice.", "1e3": "", "NA": "Rain fell.\r\nIt’s wet, too."}
    rows = [{"id": key, "text": text} for key, text in texts.items()]
    data = {
        "in.csv": "id,text\n" + "".join(f'{key},"{text}"\n' for key, text in texts.items()),
        "in.jsonl": "\n".join(map(json.dumps, rows)),
        "in.parquet": pa.Table.from_pylist(rows),
    }
    result = batch(name, data[name], output)
    assert list(result[0]) == ["id", "text", *DOCUMENT_FIELDS]
    assert [{"id": row["id"], "text": row["text"]} for row in result] == rows
    assert [row["unscored"] or None for row in result] == [None, "no prose", None]
    assert not result[1]["grade"]
    alone = foveal.score("Owls hunt mice.")
    assert float(result[0]["difficulty"]) == pytest.approx(alone.difficulty, abs=0.01)
    assert result[0]["cefr"] == alone.cefr


TABLE = 'id,text\n007,"Café, “tea”."\n8,Rain fell.\n'


@pytest.mark.parametrize(
    "data",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.encode("cp1252"),
        TABLE.replace("\n", "\r").encode(),
        gzip.compress(TABLE.encode()),
        'ID\tText\r\n007\t"Café, “tea”."\r\n8\tRain fell.'.encode("utf-16"),
        "sep=;\nid;text\n007;Café, “tea”.\n\n8;Rain fell.\n\n".encode(),
        f"My texts,\n,\n{TABLE}".encode(),
        'id,text,,\n007,"Café, “tea”.",,\n8,Rain fell.,,\n'.encode(),
        'id, text\n007, "Café, “tea”."\n8,Rain fell.\n'.encode(),
    ],
    ids=range(9),
)
def test_tables_as_people_save_them(tmp_path, data):
    assert read_rows(tmp_path, data) == [("007", "Café, “tea”.", ""), ("8", "Rain fell.", "")]


def test_a_blank_line_in_a_single_column_is_a_row(tmp_path):
    rows = read_rows(tmp_path, b"text\nOwls hunt, at night.\n\nRain fell.\n\n")
    assert rows == [("Owls hunt, at night.", ""), ("", ""), ("Rain fell.", "")]


def test_bad_csv_rows_get_a_reason_and_swallow_nothing(tmp_path):
    data = (
        b'id,text\n1,Yes, I do.\n2\n3,"Open\n4,Fine.\n5,"Stop!" she said.\n6,"Two\nlines."\n7,"End'
    )
    assert read_rows(tmp_path, data) == [
        ("1", "Yes, I do.", "line 2: 3 cells under 2 column names"),
        ("2", None, "line 3: 1 cells under 2 column names"),
        ("3", '"Open', "line 4: a quotation mark is not closed"),
        ("4", "Fine.", ""),
        ("5", '"Stop!" she said.', ""),
        ("6", "Two\nlines.", ""),
        ("7", '"End', "line 9: a quotation mark is not closed"),
    ]


CELLS = st.text(st.sampled_from("ab ,;\t|\"'\n\r\\é0\u2028"), max_size=8)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=6), st.sampled_from(",;\t"))
def test_any_well_formed_table_is_read_exactly(tmp_path_factory, rows, separator):
    data = io.StringIO()
    csv.writer(data, delimiter=separator).writerows([("id", "text"), *rows])
    read = read_rows(tmp_path_factory.mktemp("csv"), data.getvalue().encode())
    assert read == [(*row, "") for row in rows]


def test_bad_json_rows_get_a_reason(batch):
    deep = '{"text": "Hi.", "a": ' + "[" * 300 + "]" * 300 + "}"
    lines = ["{oops", "[1]", '{"id": 3}', '{"text": 5}', deep, "", '{"text": "Owls \\ud83d hunt."}']
    assert [row["unscored"] for row in batch("in.jsonl", "\n".join(lines), "out.parquet")] == [
        "line 1: not a JSON object",
        "line 2: not a JSON object",
        "line 3: no 'text' key",
        "the text column holds something other than text",
        "line 5: not a JSON object",
        None,
    ]


def test_json_lines_are_copied_as_they_are(batch, tmp_path):
    line = '{"n":1.10, "big":123456789012345678901234567890,"text":"=Owls hunt."'
    batch("in.jsonl", line + '}\n{"text": "Rain fell.", "grade": "B+"}')
    first, second = (tmp_path / "out.jsonl").read_text().splitlines()
    assert first.startswith(line)
    assert json.loads(second)["grade"] == "B+"
    assert {"foveal_grade", "cefr"} <= json.loads(first).keys()


def test_json_values_keep_their_types_in_parquet(batch):
    early = {"text": "", "n": 1, "x": 1, "tags": [], "odd": 1, "wide": 2**60, "empty": {}}
    late = {"text": "", "x": 0.5, "tags": ["a"], "odd": "b", "wide": 0.5, "new": True}
    rows = batch("in.jsonl", "\n".join(map(json.dumps, [early] * 1000 + [late])), "out.parquet")
    names = ["n", "x", "tags", "odd", "wide", "empty", "new"]
    assert [rows[0][name] for name in names] == [1, 1.0, [], "1", str(2**60), "{}", None]
    assert [rows[-1][name] for name in names] == [None, 0.5, ["a"], "b", "0.5", None, True]


def test_parquet_types_survive(batch, tmp_path):
    table = pa.table(
        {
            "text": pa.array([EASY]).dictionary_encode(),
            "day": [datetime.date(2024, 2, 1)],
            "time": pa.array([1], pa.timestamp("ns")),
            "price": [decimal.Decimal("1.10")],
            "share": pa.array([0.1], pa.float32()),
            "nan": [float("nan")],
            "raw": [b"\xff"],
            "more": [{"a": [1]}],
        }
    )
    (row,) = batch("in.parquet", table)
    assert list(row.values())[1:8] == [
        *["2024-02-01", "1970-01-01 00:00:00.000000001", "1.10", 0.1, None, "/w==", {"a": [1]}]
    ]
    batch("in.parquet", table, "out.parquet")
    assert pq.read_schema(tmp_path / "out.parquet").types[:8] == table.schema.types


def test_csv_output_holds_no_formula(batch):
    cells = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|x", "-5", "a=b"]
    data = ",=head,text\n" + "".join(f"0,{cell},{EASY}\n" for cell in cells)
    rows = batch("in.csv", data, "out.csv")
    assert list(rows[0])[:2] == ["", "'=head"]
    assert [row["'=head"] for row in rows] == [
        "'=1+1",
        "'@SUM(A1)",
        "'-2+3",
        "'+cmd|x",
        "-5",
        "a=b",
    ]
    assert float(rows[0]["difficulty"]) < 0


@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
def test_keep_grade(batch, output):
    middle = (foveal.score(EASY).grade + foveal.score(HARD).grade) / 2
    data = f'id,body\n1,{EASY}\n2,"{HARD}"\n3,\n'
    for limits, wanted in [(f":{middle}", ["1"]), (f"{middle}:99", ["2"]), ("98:99", [])]:
        rows = batch("in.csv", data, output, "--keep-grade", limits, "--text-column", "body")
        assert [row["id"] for row in rows] == wanted


def test_a_folder(cli, tmp_path):
    files = {"a.txt": EASY, "b/c.md": f"{EASY}\n\n```\ncode\n```", "d.pdf": "cut", "e.png": ""}
    (tmp_path / "b").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert cli("batch", tmp_path, "-o", tmp_path / "out.csv").code == 0
    a, c, d = load(tmp_path / "out.csv")
    assert [a["path"], c["path"], d["path"]] == ["a.txt", "b/c.md", "d.pdf"]
    assert a["cefr"] == c["cefr"] != ""
    assert "damaged" in d["unscored"]


@pytest.mark.parametrize(
    ("name", "data", "options", "message"),
    [
        ("in.csv", "id,kind,body\n1,text,Hi.\n", [], "no column 'text' (it has: id, kind, body)"),
        ("in.csv", "", [], "is empty"),
        ("in.csv", "\0\1\2", [], "binary"),
        ("in.json", '[{"text": "Hi."}]', [], "is not JSON Lines"),
        ("in.json", '[\n{"text": "Hi."},\n{"text": "Go."}\n]', [], "is one JSON array"),
        ("in.parquet", "PAR1", [], "damaged"),
        ("in.ods", "PK", [], "must be .csv"),
        ("in.csv", "text\nHi.", ["--keep-grade", "8:4"], "LOW:HIGH"),
        ("in.csv", "text\nHi.", ["--model", "huge"], "not a model"),
        ("in.csv", "text\nHi.", ["-o", "out.xlsx"], "must end in .csv"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(cli, tmp_path, name, data, options, message):
    (tmp_path / name).write_text(data)
    done = cli("batch", tmp_path / name, "-o", tmp_path / "out.csv", *options)
    assert (done.code, done.err.count("\n")) == (2, 1)
    assert message in done.err
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_workbook_is_read_like_its_csv(batch):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([["Class 5"], [], ["id", "Text"], [1, "Owls hunt,\nyes."], [2]]):
            sheet.write_row(at, 0, row)
    assert batch("in.xlsx", saved.getvalue()) == batch(
        "in.csv", 'id,Text\n1,"Owls hunt,\nyes."\n2,'
    )
