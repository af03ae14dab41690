"""Measures agreement with Data Viewer, line assignment beside eyekit, and fixation detection.

    python benchmarks/gaze_accuracy.py [--peers PYTHON]

PYTHON is an interpreter that has eyekit. The data is read from ../shared/data/exports.
"""

import argparse
import json
import statistics
import subprocess
import time
from pathlib import Path

EXPORTS = Path(__file__).parents[2] / "shared/data/exports"
DRIFT = EXPORTS / "carr2022_drift"
ORACLES = {
    "OneStop": ("onestop_oracle/fixations.csv", "onestop_oracle/ia.csv"),
    "CopCo": ("copco_oracle/FIX_report_P09.txt", "copco_oracle/IA_report_P09.txt.gz"),
}
DEVELOPMENT = "135"  # the passages that the line model was tuned on; no reader read two
FIRST_LINE_PX, LINE_PX = 155, 64


def agreement():
    from foveal import gaze
    from foveal.gaze.formats.dataviewer import REPORTED

    for name, (fixations, areas) in ORACLES.items():
        ours = gaze.measures(gaze.read(EXPORTS / fixations, EXPORTS / areas), "data-viewer")
        theirs = gaze.measures(gaze.read(EXPORTS / areas), "data-viewer")
        fixated = theirs["total_ms"] > 0
        print(f"{name}: {fixated.sum():,} fixated areas")
        for measure, column in REPORTED.items():
            if theirs[measure].is_not_null().any():
                same = ours[measure].eq_missing(theirs[measure]).filter(fixated)
                print(f"  {column:32}{same.mean():8.2%}  ({(~same).sum()} differ)")


def load(name):
    return json.loads((DRIFT / f"{name}.json").read_text(encoding="utf-8"))


def points(trial):
    return trial["fixations"]["__FixationSequence__"]


def foveal_heights():
    import polars as pl

    from foveal import gaze

    passages, heights = load("passages"), {}
    for name, trial in load("sample").items():
        text = "\n".join(passages[trial["passage_id"]]["__TextBlock__"]["text"])
        # Any monospaced font with Courier New's advance of 16 px gives the same boxes.
        place = {"left_px": 360, "top_px": FIRST_LINE_PX - LINE_PX / 2, "line_height_px": LINE_PX}
        areas = gaze.layout(text, font="DejaVu Sans Mono", size_px=26.576, **place)
        rows = [(f["x"], f["y"], f["end"] - f["start"]) for f in points(trial)]
        fixations = pl.DataFrame(rows, ["x_px", "y_px", "duration_ms"], orient="row")
        corrected = gaze.correct_drift(gaze.Recording.from_frames(fixations, areas))
        heights[name] = corrected.fixations["y_px"].to_list()
    return {"foveal": heights}


def eyekit_heights():
    import eyekit

    passages, heights = load("passages"), {"warp": {}, "chain": {}, "slice": {}}
    for name, trial in load("sample").items():
        block = passages[trial["passage_id"]]["__TextBlock__"]
        text = eyekit.TextBlock(**block | {"font_face": "DejaVu Sans Mono", "font_size": 26.576})
        for method, results in heights.items():
            sequence = eyekit.FixationSequence(points(trial))
            sequence.snap_to_lines(text, method=method)
            results[name] = [fixation.y for fixation in sequence]
    return {f"eyekit {method}": results for method, results in heights.items()}


def line_assignment(peers):
    start = time.process_time()
    methods = foveal_heights()
    print(f"Line assignment; foveal took {time.process_time() - start:.1f} s with layout")
    if peers:
        methods |= json.loads(subprocess.check_output([peers, __file__, "--eyekit"]))
    gold = load("gold")
    for half in ("development", "held out"):
        tuned = half == "development"
        names = [n for n, t in gold.items() if (t["passage_id"][0] in DEVELOPMENT) == tuned]
        print(f"  {half + f', {len(names)} trials':24}    kept   worst     all  median")
        for method, heights in methods.items():
            right, kept, every = [], [], []
            for name in names:
                pairs = zip(heights[name], points(gold[name]), strict=True)
                hits = [abs(y - f["y"]) < LINE_PX / 2 for y, f in pairs if not f.get("discarded")]
                right.append(sum(hits))
                kept.append(len(hits))
                every.append(len(heights[name]))
            shares = (
                sum(right) / sum(kept),
                min(r / n for r, n in zip(right, kept, strict=True)),
                sum(right) / sum(every),
                statistics.median(r / n for r, n in zip(right, every, strict=True)),
            )
            print(f"    {method:22}" + "".join(f"{share:8.2%}" for share in shares))


def detection():
    import numpy as np

    from foveal import gaze

    print("Default I-VT against the tracker's fixations: F1, matching at over half the joint span")
    for path in (
        "eyelink_fix8",
        "tobii/transition test Data Export.tsv",
        "gazepoint/User 1_all_gaze.csv",
        "pupil_labs",
    ):
        size = (1280, 720) if path == "pupil_labs" else (1920, 1080)
        recording = gaze.read(EXPORTS / path, screen_px=size)
        spans = []
        for found in (recording.fixations, gaze.detect_fixations(recording).fixations):
            start = found["start_ms"].to_numpy()
            spans += [start, start + found["duration_ms"].to_numpy()]
        a, b, c, d = spans[0][:, None], spans[1][:, None], *spans[2:]
        shared = (np.minimum(b, d) - np.maximum(a, c)) / (np.maximum(b, d) - np.minimum(a, c))
        print(f"  {path:40}{2 * (shared > 0.5).sum() / (len(a) + len(c)):.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peers")
    parser.add_argument("--eyekit", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.eyekit:
        print(json.dumps(eyekit_heights()))
    else:
        agreement()
        line_assignment(arguments.peers)
        detection()
