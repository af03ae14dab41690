"""Gazepoint Analysis exports and Open Gaze API logs: screen fractions and seconds."""

import re
from functools import partial

import polars as pl

from foveal.gaze.formats import columns
from foveal.gaze.formats.source import Source
from foveal.gaze.recording import Recording, assemble
from foveal.text.tables import Table

_FIXATIONS = {
    "start_s": ("FPOGS",),
    "duration_s": ("FPOGD",),
    "x_fraction": ("FPOGX",),
    "y_fraction": ("FPOGY",),
}
_SAMPLES = {"x_fraction": ("BPOGX",), "y_fraction": ("BPOGY",)}
_REMEDY = "export the file again with all its columns"


def recognises(source: Source) -> bool:
    return source.mentions("FPOG", "BPOG")


def _rows(source: Source) -> tuple[Table, pl.DataFrame]:
    """The table, and the reader and trial of each row."""
    table = source.table(["FPOGX", "FPOGID", "BPOGX"])
    found = {
        k: v for k, v in columns.find_columns(source, table, {}).items() if k in ("reader", "trial")
    }
    keys = columns.convert(source, table, found)
    if "reader" not in found:
        keys = keys.with_columns(
            reader=pl.lit(re.sub(r"_(all_gaze|fixations)$", "", source.reader))
        )
    if "trial" not in found:
        media = table.find("MEDIA_ID")
        keys = keys.with_columns(
            trial=columns.presentations(table.text(media), keys["reader"]) if media else 1
        )
    return table, keys


def read(source: Source) -> Recording:
    table, keys = _rows(source)
    media = table.find("MEDIA_NAME")
    trials = columns.trial_table(table, keys, [media] if media else [])
    fixations = None
    if source.mentions("FPOG"):
        found = columns.find_columns(source, table, _FIXATIONS)
        columns.need(table, found, _FIXATIONS, *_FIXATIONS, remedy=_REMEDY)
        valid = table.numbers(table.require("FPOGV", remedy=_REMEDY), required=True) == 1
        number = table.numbers(table.require("FPOGID", remedy=_REMEDY), required=True)
        # Duration and position are running values, complete in a fixation's last valid row.
        event = pl.struct("reader", "trial", number.alias("number"), valid.alias("valid"))
        last = valid & keys.select(event.is_last_distinct()).to_series()
        fixations = columns.convert_fixations(source, table.filter(last), found)
        fixations = fixations.with_columns(*keys.filter(last), eye=pl.lit("average"))
    sampled = source.mentions("BPOGX") and (fixations is None or len(fixations) < len(keys))
    return assemble(
        fixations,
        trials=trials.rename({media: "stimulus"} if media else {}, strict=False),
        load_samples=partial(_samples, source.fresh()) if sampled else None,
    )


def _samples(source: Source) -> pl.DataFrame:
    table, keys = _rows(source)
    # Analysis puts the date into the column's name: TIME(2022/09/19 13:34:49.156).
    dated = [name for name in table.frame.columns if name.upper().startswith("TIME(")]
    found = {"time_s": table.require("TIME", *dated, remedy=_REMEDY)}
    samples = columns.convert_samples(source, table, found, {"average": _SAMPLES})
    valid = table.numbers(table.require("BPOGV", remedy=_REMEDY)) == 1
    return samples.with_columns(*keys, pl.when(valid).then(pl.col("x_px", "y_px")))
