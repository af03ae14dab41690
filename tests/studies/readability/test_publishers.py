"""The publishers' layouts, on small invented files."""

import pytest
import xlsxwriter

from foveal.errors import InputError
from foveal.training.corpora.publishers import reports
from foveal.training.corpora.publishers.dundee import read_dundee
from foveal.training.corpora.publishers.pairs import read_kauchak, read_onestop_english

# Reader 1 reads "Owls hunt mice.". Reader 2 skips "hunt", comes back to it, and misses "Owls".
# Each row: reader, position, word, first run, regression path, total, skipped on first pass.
ROWS = [
    (1, 1, "Owls", 200, 200, 200, 0),
    (1, 2, "hunt", 100, 100, 100, 0),
    (1, 3, "mice.", 300, 300, 300, 0),
    (2, 1, "Owls", ".", ".", ".", 1),
    (2, 2, "hunt", 150, 150, 150, 1),
    (2, 3, "mice.", 220, 450, 300, 0),
]
MEANS = [("Owls", 100, 100, 0, 100), ("hunt", 50, 50, 0, 125), ("mice.", 260, 375, 40, 300)]
GECO = (
    "PP_NR WORD_ID_WITHIN_TRIAL WORD WORD_GAZE_DURATION WORD_GO_PAST_TIME WORD_TOTAL_READING_TIME "
    "WORD_SKIP PART TRIAL LANGUAGE"
)
VIEWER = "IA_ID,IA_LABEL,IA_FIRST_RUN_DWELL_TIME,IA_REGRESSION_PATH_DURATION,IA_DWELL_TIME,IA_SKIP"


def means(words):
    return words.drop("passage", "position").rows()


def write_geco(path, rows, language="English"):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("DATA")
        sheet.write_row(0, 0, GECO.split())
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 0, [*row, 1, 5, language])
    return path


def lines(rows, tail):
    return "".join(",".join(map(str, row)) + f",{tail}\n" for row in rows)


def test_geco_workbooks(tmp_path):
    unrecorded = [(3, position, word, ".", ".", ".", 1) for _, position, word, *_ in ROWS[:3]]
    unrecorded.append((2, 1, "Owls", 90, 90, ".", 0))
    assert means(reports.read_geco(write_geco(tmp_path / "a.xlsx", ROWS + unrecorded))) == MEANS
    with pytest.raises(InputError, match=r"line 2: 'Dutch' in LANGUAGE is not English"):
        reports.read_geco(write_geco(tmp_path / "b.xlsx", ROWS, "Dutch"))
    with pytest.raises(InputError, match=r"c\.xlsx, line 8: 'slow' in WORD_GAZE_DURATION"):
        reports.read_geco(write_geco(tmp_path / "c.xlsx", [*ROWS, (3, 1, "Owls", "slow", 1, 1, 0)]))


def test_provo(tmp_path):
    text = f"Participant_ID,{VIEWER},Text_ID\n" + lines(ROWS, 7).replace(",.", ",NA")
    (tmp_path / "p.csv").write_bytes(text.replace("Owls", "Owl’s ").encode("cp1252"))
    assert means(reports.read_provo(tmp_path / "p.csv")) == [("Owl’s", *MEANS[0][1:]), *MEANS[1:]]


@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize("large", [0, 10**9])
def test_onestop_keeps_ordinary_readings_and_tells_articles_apart(
    tmp_path, monkeypatch, separator, large
):
    monkeypatch.setattr(reports, "LARGE_FILE_BYTES", large)
    text = f"participant_id,{VIEWER},article_batch,article_id,paragraph_id,difficulty_level,"
    text += "repeated_reading_trial,other\n"
    text += lines(ROWS, "1,4,1,Adv,False,x") + lines(ROWS[:3], "1,4,1,Adv,True,x")
    text += lines(ROWS, "2,4,1,Adv,False,x")
    (tmp_path / "ia.csv").write_text(text.replace(",", separator))
    words = reports.read_onestop(tmp_path / "ia.csv")
    assert means(words) == MEANS * 2
    assert set(words["passage"]) == {"1-4/1-Adv", "2-4/1-Adv"}


def write_dundee(folder, extra=""):
    words = ["Owls", "hunt", "mice."]
    listing = "".join(f"{w} 1 1 1 {n} {n} 0 4 4 0 0 0 {n} 1\r\n" for n, w in enumerate(words, 1))
    (folder / "tx01wrdp.dat").write_bytes((listing + "\x1a").encode())
    scanpaths = {"sa": [(1, 200), (2, 100), (3, 300)], "sb": [(3, 220), (2, 150), (3, 80)]}
    for reader, fixations in scanpaths.items():
        text = "WORD TEXT LINE OLEN WLEN XPOS WNUM FDUR OBLP WDLP LAUN TXFR\n"
        text += "*Blink 1 0 0 0 0 -99 90 0 0 0 0\n"
        text += "".join(f" {words[n - 1]} 1 1 4 4 2 {n} {ms} 1 1 -99 1\n" for n, ms in fixations)
        (folder / f"{reader}01ma1p.dat").write_text(text + extra)
    return sorted(folder.iterdir())


def test_dundee(tmp_path):
    assert means(read_dundee(write_dundee(tmp_path))) == MEANS


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a 1 1", "expected 12 columns"),
        ("a 1 1 4 4 2 1 long 1 1 1 1", "'long' is not a whole number"),
        ("a 1 1 4 4 2 9 100 1 1 1 1", "tx01wrdp.dat has no word 9"),
    ],
)
def test_a_bad_dundee_row_is_named(tmp_path, row, message):
    with pytest.raises(InputError, match=f"sa01ma1p.dat, line 6: {message}"):
        read_dundee(write_dundee(tmp_path, row))


@pytest.mark.parametrize("prefix", ["", "Owl\t0\t"])
def test_kauchak(tmp_path, prefix):
    normal, simple = tmp_path / "normal.aligned", tmp_path / "simple.aligned"
    normal.write_text(f"{prefix}It 's nocturnal -LRB- mostly -RRB- .\n{prefix}Two .\n")
    simple.write_text(f"{prefix}It hunts at night .\n{prefix}2 .\n\n")
    assert read_kauchak(normal, simple)[0] == ("It's nocturnal (mostly).", "It hunts at night.")
    simple.write_text(f"{prefix}\n{prefix}2 .\n")
    assert read_kauchak(normal, simple) == [("Two.", "2.")]
    simple.write_text(f"{prefix}It hunts at night .\n")
    with pytest.raises(InputError, match=r"normal\.aligned, line 2: simple\.aligned has no line"):
        read_kauchak(normal, simple)
    simple.write_text(f"{prefix}It hunts at night .\nOwl\tTwo .\n")
    with pytest.raises(InputError, match=r"simple\.aligned, line 2: expected"):
        read_kauchak(normal, simple)


def test_onestop_english_puts_the_harder_sentence_first(tmp_path):
    for name in ("ADV-ELE.txt", "ELE-INT.txt"):
        (tmp_path / name).write_bytes(b"\xef\xbb\xbfOne.\r\nTwo.\r\n*******\r\n\r\n3.\r\n4.")
    assert read_onestop_english(tmp_path / "ADV-ELE.txt") == [("One.", "Two."), ("3.", "4.")]
    assert read_onestop_english(tmp_path / "ELE-INT.txt") == [("Two.", "One."), ("4.", "3.")]
    (tmp_path / "ADV-ELE.txt").write_text("One.\nTwo.\n*******\nThree.\n*******\n")
    with pytest.raises(InputError, match=r"ADV-ELE\.txt, line 4: expected 2 sentences"):
        read_onestop_english(tmp_path / "ADV-ELE.txt")
