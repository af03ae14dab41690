import gzip
import json
import warnings

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foveal import gaze
from foveal.errors import InputError

SCREEN = (1000, 800)


@pytest.mark.parametrize(
    ("name", "fixations"),
    [
        (
            "tobii.tsv",
            [
                ("Ann", "page", "average", 1000, 20, 100, 200),
                ("Ann", "page#2", "average", 1040, 10, 300.5, 200),
            ],
        ),
        ("gazepoint.csv", [("gazepoint", 0, "average", 50, 200, 250, 400)]),
        (
            "smi_events.txt",
            [("S4", 1, "left", 5, 200, 10.5, 20.5), ("S4", 1, "right", 5, 210, 11.5, 20.5)],
        ),
        ("smi_table.txt", [("S6", "Trial001", "right", 4.5, 180, 10.5, 20.5)]),
        (
            "kim/exports/000/surfaces/fixations_on_surface_page.csv",
            [("kim", "page", "average", 1000, 150, 200, 200)],
        ),
        ("neon.csv", [("r1", "s1", "average", 2000, 240, 800.5, 600.5)]),
        ("webgazer.json", [("w1", 1, None, 0, 240, 50, 20), ("w1", 1, None, 240, 160, 350, 20)]),
        ("plain.csv", [("a", 1, None, 0, 200, 10.5, 20), ("a", 1, None, 230, 100, 150, 20)]),
    ],
)
def test_each_format_becomes_milliseconds_and_pixels(write, name, fixations):
    assert gaze.read(write(name), screen_px=SCREEN).fixations.drop("area").rows() == fixations


@pytest.mark.parametrize(
    ("name", "samples"),
    [
        ("gazepoint.csv", [(100, 200, 400), (250, 300, 400), (300, None, None)]),
        ("smi_samples.txt", [(4, 10.5, 20.5), (8, None, None)]),
    ],
)
def test_lost_samples_are_missing(write, name, samples):
    found = gaze.read(write(name), screen_px=SCREEN).samples
    assert found.select("time_ms", "x_px", "y_px").rows() == samples


@pytest.mark.parametrize("name", ["gazepoint.csv", "fixations_on_surface_page.csv"])
def test_a_screen_size_is_asked_for(write, name):
    with pytest.raises(InputError, match="--screen"):
        gaze.read(write(name))


def test_jspsych_csv_equals_its_json(write, exports):
    trials = json.loads(exports["webgazer.json"])
    cells = [{k: json.dumps(v) if "gazer" in k else v for k, v in t.items()} for t in trials]
    as_csv = gaze.measures(gaze.read(write("w.csv", pl.DataFrame(cells).write_csv())))
    assert as_csv.equals(gaze.measures(gaze.read(write("webgazer.json"))))
    assert as_csv.select("label", "total_ms", "level").rows() == [("#w1", 240, "hard")]


def test_bids_with_inherited_sidecars_and_events(write):
    about = {
        "Columns": ["timestamp", "x_coordinate", "y_coordinate"],
        "RecordedEye": "right",
        "timestamp": {"Units": "ms"},
        "x_coordinate": {"Units": "pixel"},
        "y_coordinate": {"Units": "pixel"},
    }
    display = {"ScreenResolution": [800, 600], "ScreenOrigin": ["bottom", "left"]}
    root = write("task-read_physio.json", json.dumps(about)).parent
    write("task-read_events.json", json.dumps({"StimulusPresentation": display}))
    events = write(
        "sub-01/beh/sub-01_task-read_events.tsv", "onset\tduration\titem\n0\t0.2\towls\n"
    )
    rows = "".join(f"{5000 + 10 * n}\t100\t500\n" for n in range(10)) + "5100\tn/a\tn/a\n"
    physio = events.with_name("sub-01_task-read_recording-eye1_physio.tsv.gz")
    physio.write_bytes(gzip.compress(rows.encode()))
    recording = gaze.read(root)
    assert recording.fixations.rows() == [
        ("sub-01", "task-read_1", "right", 5000, 100, 100, 100, None)
    ]
    assert recording.trials["item"].to_list() == ["owls"]
    write("task-read_events.json", "{}")
    with pytest.raises(InputError, match="--origin"):
        gaze.read(physio)


def test_any_table_with_a_mapping(write):
    path = write("t.csv", "who;on;off;X;Y\nb;0,5;0,75;-100;100\n")
    with pytest.raises(InputError, match=r"no format that foveal knows.*--column"):
        gaze.read(path)
    columns = {"reader": "who", "start_s": "on", "end_s": "off", "x_px": "x", "y_px": "y"}
    recording = gaze.read(path, columns=columns, origin="centre-up", screen_px=SCREEN)
    assert recording.fixations.rows() == [("b", 1, None, 500, 250, 400, 300, None)]
    with pytest.raises(InputError, match="has no z column"):
        gaze.read(path, columns=columns | {"y_px": "z"})


def test_mixed_eyes_are_refused_until_their_column_is_named(write):
    path = write("t.csv", "side,start_ms,duration_ms,area\nL,0,200,1\nR,2,200,1\n")
    with pytest.raises(InputError, match="line 3: fixations of one trial overlap"):
        gaze.read(path)
    assert gaze.read(path, columns={"eye": "side"}).fixations["eye"].to_list() == ["left", "right"]


def test_a_table_in_foveals_names_is_not_taken_for_a_report(write):
    assert len(gaze.read(write("t.csv", "duration_ms,area,ia_label\n200,1,a\n")).fixations) == 1


def test_two_reports_that_name_no_reader_are_one_readers(write, exports):
    for name in ("fixations.xls", "areas.xls"):
        lines = [line.partition("\t")[2] for line in exports[name].split("\n")]
        folder = write(name, "\n".join(lines)).parent
    assert gaze.measures(gaze.read(folder))["total_ms"].to_list() == [200, 0, 270, 300]


def test_a_row_of_totals_is_no_fixation(write, exports):
    with pytest.raises(InputError, match="line 4: 'Total'"):
        gaze.read(write("t.csv", exports["plain.csv"] + "Total,2,230,300,160.5,40,\n"))


def test_a_row_of_totals_is_no_word_or_trial_either(write, exports):
    boxes = "label,x,y,width,height\nIn,0,0,90,50\nsum,90,0,80,50\nTotal,{},0,170,{}\n"
    assert len(gaze.read_areas(write("a.csv", boxes.format(170, 50)))) == 3
    with pytest.raises(InputError, match="line 4: 'Total'"):
        gaze.read_areas(write("b.csv", boxes.format(90, 100)))
    with pytest.raises(InputError, match="line 5: 'Sum'"):
        gaze.read(write("g.csv", exports["gazepoint.csv"] + "Sum" + ",1" * 10), screen_px=SCREEN)


def test_a_files_spelling_changes_no_id(write, exports):
    shouted = write("kim/FIXATIONS.CSV", exports["fixations_on_surface_page.csv"])
    assert gaze.read(shouted, screen_px=SCREEN).trials["reader"].to_list() == ["kim"]
    decomposed = write("t.tsv", exports["tobii.tsv"].replace("page", "cafe\u0301"))
    assert gaze.read(decomposed).fixations["trial"][0] == "caf\u00e9"


def test_reports_together_alone_and_in_a_folder(write):
    fixations, areas = write("fixations.xls"), write("areas.xls")
    table = gaze.measures(gaze.read(fixations, areas))
    assert table.select("label", "first_pass_ms", "total_ms", "condition", "item").rows() == [
        ("NA", 200, 200, "hard", 7),
        (".", None, 0, "hard", 7),
        ("café", 150, 270, "hard", 7),
        ("Yes", 300, 300, "easy", 8),
    ]
    write("notes.txt", "Ask Sam about the room.")
    in_folder = gaze.read(areas.parent)
    assert gaze.measures(in_folder).equals(table)
    assert "passed over 1 other file: notes.txt" in in_folder.notes
    assert "never fixated have no rows" in gaze.read(fixations).notes[0]
    alone = gaze.measures(gaze.read(areas))
    assert alone["first_pass_ms"].to_list() == [200, None, 150, None]
    assert alone["go_past_ms"].is_null().all()
    assert gaze.measures(gaze.read(areas), "data-viewer")["first_pass_ms"][3] == 300


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (lambda text: text.replace("\n", "\r\n"), "utf-16"),
        (lambda text: text.replace(".5", ",5").replace("\t", ";"), "cp1252"),
        (lambda text: "Report of study 2\n\n" + text.replace("\t", ","), "utf-8-sig"),
        (lambda text: text.replace("CURRENT_FIX_", "current fix "), "utf-8"),
        (
            lambda text: "\n".join(
                [text.split("\n")[0], *text.split("\n")[4:0:-1], text.split("\n")[5]]
            ),
            "utf-8",
        ),
    ],
)
def test_a_report_reads_the_same_however_it_was_saved(write, exports, change, encoding):
    areas = write("areas.xls")
    clean = gaze.read(write("fixations.xls"), areas)
    saved = gaze.read(write("other.xls", change(exports["fixations.xls"]), encoding), areas)
    assert saved.fixations.equals(clean.fixations)
    assert gaze.measures(saved).equals(gaze.measures(clean))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("CURRENT_FIX_DURATION", "other", r"bad\.xls has no CURRENT_FIX_DURATION column.*export"),
        ("\t150\t", "\t.\t", r"bad\.xls, line 3: '\.' in CURRENT_FIX_DURATION"),
        ("\t1\tYes\teasy\n", "", r"bad\.xls, line 6: .* cut off"),
    ],
)
def test_a_broken_report_names_the_place(write, exports, old, new, message):
    with pytest.raises(InputError, match=message):
        gaze.read(write("bad.xls", exports["fixations.xls"].replace(old, new)))


def test_boxes_join_by_a_trial_variable_and_misfits_are_refused(write):
    path = write("plain.csv")
    boxes = write("b.csv", "group,word,x,y,width,height\nL1,no,0,0,99,50\nL2,yes,0,0,99,50\n")
    assert gaze.measures(gaze.read(path, boxes)).select("label", "total_ms").rows() == [
        ("yes", 200)
    ]
    with pytest.raises(InputError, match="no area belongs to a trial"):
        gaze.read(path, gaze.read_areas(boxes).rename({"group": "trial"}))
    with pytest.raises(InputError, match="occurs twice"):
        gaze.read(path, gaze.read_areas(boxes).drop("group").with_columns(area=1))


def test_files_of_one_name_are_different_readers_and_copies_count_once(write, exports):
    root = write("a/p.asc").parents[1]
    write("b/p.asc")
    write("plain.csv")
    write("copy.csv", exports["plain.csv"])
    recording = gaze.read(root)
    assert dict(recording.fixations["reader"].value_counts().rows()) == {"a/p": 4, "b/p": 4, "a": 2}
    assert recording.samples["reader"].n_unique() == 2
    write("copy.csv", exports["plain.csv"].replace("200", "201"))
    with pytest.raises(InputError, match="hold the same reader and trial"):
        gaze.read(root)


@pytest.mark.parametrize("unit", ["[MCS norm]", "(MCSnorm)"])
def test_tobii_fractions_count_from_the_top_left_of_the_image(tmp_path, unit):
    points = [f"{kind} point {axis} {unit}" for kind in ("Gaze", "Fixation") for axis in "XY"]
    header = ["Recording timestamp [ms]", "Eye movement type", "Gaze event duration [ms]"]
    rows = [
        [*header, "Eye movement type index", *points],
        ["0", "Fixation", "20", "1", "0,2510", "0,1240", "0,2500", "0,1250"],
        ["10", "Fixation", "20", "1", "0,2490", "0,1260", "0,2500", "0,1250"],
        ["20", "Fixation", "10", "2", "", "", "", ""],  # beside the image
    ]
    path = tmp_path / "p01.tsv"
    path.write_text("\n".join(map("\t".join, rows)))
    recording = gaze.read(path, screen_px=SCREEN)
    assert recording.fixations.select("x_px", "y_px").rows() == [(250, 100), (None, None)]
    assert recording.samples.select("x_px", "y_px").row(0) == pytest.approx((251, 99.2))
    with pytest.raises(InputError, match="fractions of the screen or image"):
        gaze.read(path)


@pytest.mark.parametrize(
    ("path", "fixations"),
    [
        ("bids", 3),
        ("dataviewer_xls/FixData_v1_N15.xls", 10_916),
        ("gazepoint/User 1_all_gaze.csv", 48),
        ("gazepoint/User 1_fixations.csv", 48),
        ("pupil_labs", 36),
        ("smi/SMI_Sample_67_Events.txt.gz", 5271 + 5272),
        ("tobii/P62-Fixation-Data.tsv", 1482),
        ("tobii/transition test Data Export.tsv", 45),
    ],
)
def test_real_exports(shared_data, path, fixations):
    found = gaze.read(shared_data / "exports" / path, screen_px=SCREEN).fixations
    assert len(found) == fixations
    assert 80 < found["duration_ms"].median() < 2000


def test_an_averaged_report_gives_what_it_holds(shared_data):
    recording = gaze.read(shared_data / "exports/dataviewer_xls/ia_avg.xls")
    with pytest.warns(gaze.GazeWarning, match="IA_SKIP"):
        table = gaze.measures(recording)
    assert table.select("label", "total_ms", "fixation_count").row(0) == ("Мама", 281.57, 1.71)


scraps = st.sampled_from(
    ["", "\n", "\t", ",", '"', ".", "-", "x", "1e999", "nan", "\0", "9" * 30, "[", "{}"]
)


@settings(max_examples=250)
@given(st.data())
def test_a_damaged_file_gives_a_result_or_a_message(tmp_path_factory, exports, data):
    name = data.draw(st.sampled_from(sorted(exports)))
    text = exports[name]
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(text)))
        text = (
            text[:at] + data.draw(scraps) + text[at + data.draw(st.sampled_from([0, 1, 4, 999])) :]
        )
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(text.encode())
    try:
        with warnings.catch_warnings(action="ignore", category=gaze.GazeWarning):
            recording = gaze.read(path, screen_px=SCREEN)
            assert (recording.fixations["duration_ms"] >= 0).all(ignore_nulls=False)
            assert recording.samples.columns[:2] == ["reader", "trial"]
            assert len(gaze.measures(recording)) == len(recording.areas)
    except InputError as error:
        assert name in str(error) or "no interest areas" in str(error)
