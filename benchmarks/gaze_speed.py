"""Times reading `.asc` files and computing word measures, beside eyekit and pymovements.

    python benchmarks/gaze_speed.py --peers PYTHON [--slow] [--gigabyte]

PYTHON is an interpreter that has the peers. Each job runs in a process of its own, on one thread.
Its time is CPU time, after a small call that finishes the imports; its memory is the peak.
"""

import argparse
import gzip
import json
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from itertools import count
from pathlib import Path

FIX8 = Path(__file__).parents[2] / "shared/data/exports/eyelink_fix8"
LINES, WORDS, LETTERS, LETTER_PX, LINE_PX = 10, 12, 5, 12, 60
TRIALS, FIXATIONS = 500, 200


def write_asc(path, megabytes):
    """A real reading session at 1000 Hz, with its word boxes, repeated to the size wanted."""
    shutil.copytree(FIX8 / "runtime", path.parent / "runtime", dirs_exist_ok=True)
    session, trial = gzip.decompress((FIX8 / "001.asc.gz").read_bytes()), count()
    session = session.replace(b"\t  127.0\t", b"\t").replace(
        b"2\tINPUT", b"2"
    )  # eyekit fails on it
    with path.open("wb") as file:
        while file.tell() < megabytes * 1e6:
            file.write(re.sub(rb"TRIALID \d+", lambda _: b"TRIALID %d" % next(trial), session))


def scanpaths(trials):
    """x, y, start and end of fixations that move through the words with skips and regressions."""
    rng = random.Random(0)
    for _ in range(trials):
        word, clock, path = 0, 0, []
        for _ in range(FIXATIONS):
            word = min(
                max(word + rng.choice([-3, -1, 0, 0, 1, 1, 1, 1, 2, 3]), 0), LINES * WORDS - 1
            )
            line, place = divmod(word, WORDS)
            x = 100 + (place * (LETTERS + 1) + rng.random() * LETTERS) * LETTER_PX
            duration = rng.randint(80, 400)
            path.append(
                (round(x), 100 + line * LINE_PX + rng.randint(-15, 5), clock, clock + duration)
            )
            clock += duration + 30
        yield path


def frames(trials):
    import polars as pl

    rows = [(n, x, y, a, b - a) for n, path in enumerate(scanpaths(trials)) for x, y, a, b in path]
    fixations = pl.DataFrame(
        rows, ["trial", "x_px", "y_px", "start_ms", "duration_ms"], orient="row"
    )
    area, step = pl.int_range(LINES * WORDS), (LETTERS + 1) * LETTER_PX
    left, top = 94 + area % WORDS * step, 65 + area // WORDS * LINE_PX
    boxes = {"left_px": left, "top_px": top, "right_px": left + step, "bottom_px": top + LINE_PX}
    return fixations, pl.select(area=area, label=pl.lit("w" * LETTERS), **boxes)


def foveal_job(job, argument):
    from foveal import gaze

    if job == "measures":
        fixations, areas = frames(int(argument))
        return lambda: gaze.measures(gaze.Recording.from_frames(fixations, areas))
    return lambda: getattr(gaze.read(argument), job)


def eyekit_job(job, argument):
    import eyekit

    if job != "measures":
        return lambda: eyekit.io.import_asc(argument, import_samples=job == "samples")
    text = eyekit.TextBlock(
        [" ".join(["w" * LETTERS] * WORDS)] * LINES,
        position=(100, 100),
        font_face="DejaVu Sans Mono",
        font_size=LETTER_PX / 0.602,
        line_height=LINE_PX,
    )
    words, paths = list(text.words()), list(scanpaths(int(argument)))
    names = (
        "number_of_fixations initial_fixation_duration total_fixation_duration gaze_duration "
        "go_past_duration second_pass_duration initial_landing_position number_of_regressions_in"
    )
    measures = [getattr(eyekit.measure, name) for name in names.split()]
    return lambda: [
        [measure(word, sequence) for word in words for measure in measures]
        for sequence in map(eyekit.FixationSequence, paths)
    ]


def pymovements_job(job, argument):
    import polars as pl
    import pymovements as pm
    from pymovements.measure.reading import compute_reading_measures

    if job != "measures":
        return lambda: pm.gaze.from_asc(argument, events=True)
    fixations, areas = frames(int(argument))
    areas = areas.rename({"area": "word_idx", "label": "word"})
    sides = {"start_x": "left", "start_y": "top", "end_x": "right", "end_y": "bottom"}
    columns = {f"{name}_column": f"{side}_px" for name, side in sides.items()}
    table = fixations.select(
        "trial",
        name=pl.lit("fixation"),
        onset="start_ms",
        offset=pl.col("start_ms") + pl.col("duration_ms"),
        location=pl.concat_list("x_px", "y_px"),
    )

    def run():
        events = pm.Events(table)
        events.map_to_aois(
            pm.stimulus.TextStimulus(areas, aoi_column="word", **columns), verbose=False
        )
        return compute_reading_measures(events.frame, areas, group_columns=["trial"])

    return run


def child(tool, job, argument):
    warnings.simplefilter("ignore")
    run = {"foveal": foveal_job, "eyekit": eyekit_job, "pymovements": pymovements_job}[tool]
    run(job, 1 if job == "measures" else Path(argument).with_name("small.asc"))()
    call, start = run(job, argument), time.process_time()
    call()
    seconds = time.process_time() - start
    print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024]))


def timed(python, tool, job, argument, repeats=1):
    threads = {"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1"}
    command = [python, __file__, "--child", tool, job, str(argument)]
    runs = [subprocess.check_output(command, env=os.environ | threads) for _ in range(repeats)]
    return min(json.loads(output.splitlines()[-1]) for output in runs)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peers", default=sys.executable)
    parser.add_argument("--slow", action="store_true", help="add pymovements, which takes a minute")
    parser.add_argument("--gigabyte", action="store_true", help="also read a file of 1 GB")
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        return child(*arguments.child)
    with tempfile.TemporaryDirectory() as folder:
        asc = Path(folder, "session.asc")
        write_asc(asc.with_name("small.asc"), 1)
        write_asc(asc, 50)
        for title, job, argument in (
            ("50 MB .asc, fixations", "fixations", asc),
            ("50 MB .asc, with samples", "samples", asc),
            (f"{TRIALS * FIXATIONS:,} fixations to measures", "measures", TRIALS),
        ):
            ours, memory = timed(sys.executable, "foveal", job, argument, 3)
            print(f"{title}\n  foveal       {ours:7.3f} s {memory:5.0f} MB", flush=True)
            for peer in ["eyekit", "pymovements"][: 1 + (arguments.slow and job != "fixations")]:
                repeats = 3 if job == "fixations" else 1
                theirs, memory = timed(arguments.peers, peer, job, argument, repeats)
                print(f"  {peer:12} {theirs:7.3f} s {memory:5.0f} MB {theirs / ours:6.1f} times")
        if arguments.gigabyte:
            write_asc(asc, 1000)
            seconds, memory = timed(sys.executable, "foveal", "fixations", asc)
            print(f"1 GB .asc, fixations\n  foveal       {seconds:7.3f} s {memory:5.0f} MB")


if __name__ == "__main__":
    main()
