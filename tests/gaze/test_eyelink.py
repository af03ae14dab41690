import gzip

import pytest

from foveal import gaze
from foveal.errors import InputError
from foveal.gaze.formats import asc_lines

START = "MSG 1 TRIALID 1\nSTART 2 LEFT SAMPLES EVENTS\n"


def efix(start, duration, x=10, y=10):
    return f"EFIX L {start} {start + duration - 1} {duration} {x} {y} 900\n"


def test_trials_eyes_areas_and_variables(write):
    recording = gaze.read(write("p.asc"))
    assert recording.fixations.rows() == [
        ("p", "first", "left", 120, 200, 50, 20, 1),
        ("p", "first", "left", 350, 100, 150.5, 20, 2),
        ("p", "first", "left", 480, 50, -12, 20, None),
        ("p", "second", "right", 720, 300, 10, 11, 1),
    ]
    assert recording.samples.drop("reader").rows() == [
        ("first", "left", 120, 50, 20, 900),
        ("first", "left", 121, None, None, None),
        ("second", "right", 720, 10, 11, 800),
    ]
    assert recording.screen_px == (1024, 768)
    assert "outside every area: 1 of 4 fixations" in recording.notes
    assert gaze.measures(recording).select("label", "eye", "total_ms", "condition").rows() == [
        ("Café", "left", 200, "very hard"),
        ("au lait", "left", 100, "very hard"),
        ("Tea", "right", 300, "easy"),
    ]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("latin-1"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\t", " ").encode(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_any_way_of_saving_gives_the_same(write, exports, save):
    path = write("p.asc")
    clean = gaze.read(path)
    samples = clean.samples
    path.write_bytes(save(exports["p.asc"]))
    saved = gaze.read(path)
    assert gaze.measures(saved).equals(gaze.measures(clean))
    assert saved.samples.equals(samples)


@pytest.mark.parametrize("size", [1, 37, 100])
def test_the_size_of_blocks_does_not_matter(write, monkeypatch, size):
    whole = gaze.read(write("p.asc"))
    samples = whole.samples
    monkeypatch.setattr(asc_lines, "_EVENT_BLOCK", size)
    monkeypatch.setattr(asc_lines, "_SAMPLE_BLOCK", size)
    cut = gaze.read(write("p.asc"))
    assert cut.fixations.equals(whole.fixations)
    assert cut.samples.equals(samples)


def test_a_blink_in_one_eye_keeps_the_other(write):
    text = "START 2 LEFT RIGHT SAMPLES\n500\t.\t.\t0.0\t311.5\t204.0\t880.0\t.....\n"
    samples = gaze.read(write("b.asc", text)).samples
    assert samples.select("eye", "x_px", "y_px").rows() == [
        ("left", None, None),
        ("right", 311.5, 204),
    ]


def test_extra_sample_columns_and_repeated_times(write):
    line = "700\t410.2\t305.9\t760.0\t127.0\t...\t4100.0\t5200.0\t610.4 .............\n"
    samples = gaze.read(write("r.asc", START + line * 2)).samples
    assert samples.select("time_ms", "x_px", "y_px", "pupil").rows() == [
        (700, 410.2, 305.9, 760),
        (700.5, 410.2, 305.9, 760),
    ]


@pytest.mark.parametrize("corner", ["1599.00 899.00", "1600.00 900.00"])
def test_gaze_coords_give_the_screen(write, corner):
    text = f"MSG 10 GAZE_COORDS 0.00 0.00 {corner}\n" + efix(20, 100)
    assert gaze.read(write("s.asc", text)).screen_px == (1600, 900)


@pytest.mark.parametrize(
    "line", ["EFIX R 100 29", "EFIX R 1 2 x 4 5 6", "MSG 9 !V IAREA RECTANGLE 1 0 0", "EFIX"]
)
def test_a_bad_line_is_located(write, line):
    text = START + efix(10, 50) * 4 + line + "\n" + efix(200, 50)
    with pytest.raises(InputError, match=r"bad\.asc, line 7: "):
        gaze.read(write("bad.asc", text))


def test_samples_are_only_read_when_needed(write):
    recording = gaze.read(write("c.asc", START + efix(10, 50) + "70\t1.0\t2.0\t3.0\n71\t1.0\t2"))
    assert "may be cut off" in recording.notes[0]
    with pytest.raises(InputError, match=r"line 5: .* is not a whole sample"):
        _ = recording.samples


@pytest.mark.parametrize("stored", ["../../runtime/aoi/a.ias", r"C:\lab\runtime\aoi\a.ias"])
def test_an_ias_file_is_found_beside_the_recording(write, stored):
    path = write("s/p.asc", f"{START}MSG 5 -3 !V IAREA FILE {stored}\n{efix(10, 50)}")
    with pytest.raises(InputError, match=r"no interest areas.*a\.ias.*--areas"):
        gaze.measures(gaze.read(path))
    elsewhere = write("boxes/a.ias", "RECTANGLE 1 0 0 20 20 there\n")
    write("s/runtime/aoi/a.ias", "# words\n0 RECTANGLE\t1\t-20\t0\t20\t20\there\t\n")
    assert gaze.measures(gaze.read(path)).select("label", "total_ms").rows() == [("here", 50)]
    assert gaze.read(path, elsewhere.parent).areas["label"].to_list() == ["there"]


def test_ellipses_and_drawn_areas_are_not_their_boxes(write):
    areas = (
        "MSG 3 !V IAREA ELLIPSE 1 0 0 100 100 o\nMSG 3 !V IAREA FREEHAND 2 200,0 300,0 200,100 v\n"
    )
    places = [(50, 50), (2, 2), (210, 10), (290, 90)]
    lines = "".join(efix(100 * n + 10, 50, *place) for n, place in enumerate(places))
    assert gaze.read(write("e.asc", START + areas + lines)).fixations["area"].to_list() == [
        1,
        None,
        2,
        None,
    ]


def test_a_period_picks_a_screen_and_subtracts_the_offset(write):
    path = write(
        "q.asc",
        f"{START}MSG 110 10 ON\nMSG 110 !V IAREA RECTANGLE 1 0 0 20 20 text\n{efix(10, 50)}"
        f"{efix(80, 100)}MSG 300 OFF\nMSG 300 !V IAREA RECTANGLE 1 0 0 20 20 question\n"
        f"{efix(400, 100)}",
    )
    with pytest.raises(InputError, match="--period"):
        gaze.read(path)
    table = gaze.measures(gaze.read(path, period=("ON", "OFF")))
    assert table.select("label", "total_ms").rows() == [("text", 80)]
    with pytest.raises(InputError, match="no trial has the message 'on'"):
        gaze.read(path, period=("on", "OFF"))


def test_no_fixation_is_lost_between_trials(write):
    text = f"{START}MSG 50 TRIAL_RESULT 0\n{efix(10, 80)}{efix(100, 50)}MSG 200 TRIALID 1\n"
    recording = gaze.read(write("t.asc", text + efix(210, 50)))
    assert recording.fixations["trial"].to_list() == ["1", None, "1#2"]
    assert "outside every trial: 1 fixation" in recording.notes


def test_a_trial_without_fixations_is_missing_and_not_skipped(write):
    area = "MSG 3 !V IAREA RECTANGLE 1 0 0 20 20 a\n"
    recording = gaze.read(write("m.asc", f"{START}{area}{efix(10, 50)}MSG 99 TRIALID 2\n{area}"))
    assert gaze.measures(recording)["total_ms"].to_list() == [50, None]
    assert gaze.measures(recording, "data-viewer")["total_ms"].to_list() == [50, 0]


def test_a_report_counts_trials_from_one_whatever_their_ids(write):
    path = write("p.asc", f"MSG 1 TRIALID 0\n{efix(10, 50)}MSG 99 TRIALID 1\n{efix(100, 70)}")
    header = "RECORDING_SESSION_LABEL,TRIAL_INDEX,IA_ID,IA_LABEL,IA_LEFT,IA_TOP,IA_RIGHT,IA_BOTTOM"
    report = write("ia.csv", f"{header}\np,1,1,one,0,0,20,20\np,2,1,two,0,0,20,20\n")
    table = gaze.measures(gaze.read(path, report))
    assert table.select("trial", "label", "total_ms").rows() == [(0, "one", 50), (1, "two", 70)]


def test_real_recordings_keep_every_fixation_and_sample(shared_data):
    paths = sorted((shared_data / "exports").glob("eyelink_*/*.asc*"))
    assert len(paths) == 13
    for path in paths:
        data = path.read_bytes()
        lines = (gzip.decompress(data) if path.suffix == ".gz" else data).splitlines()
        recording = gaze.read(path)
        assert len(recording.fixations) == sum(line.startswith(b"EFIX") for line in lines)
        eyes = recording.samples["eye"].n_unique()
        assert len(recording.samples) == eyes * sum(line[:1].isdigit() for line in lines)
