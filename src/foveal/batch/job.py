"""A batch run: check the input, score what the checkpoint lacks, and then write the output.

Writing last, from stored scores, makes the output the same however often the run was stopped and
whichever worker scored what.
"""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from foveal.batch import processes
from foveal.batch.checkpoint import FILE_NAME, Checkpoint, open_checkpoint
from foveal.batch.sources import open_source
from foveal.batch.sources.base import Source
from foveal.batch.tasks import Scores, Settings, Task, split_into_tasks
from foveal.batch.writers import Writer, writer_for
from foveal.drafts import publish
from foveal.errors import InputError, require_extra
from foveal.manifest import SHIPPED
from foveal.readability.results import DOCUMENT_FIELDS
from foveal.readability.scorer import model_folder

_GRADE = DOCUMENT_FIELDS.index("grade")


@dataclass
class Summary:
    """Counts of rows: in the input, scored by an earlier run, without a score, and written."""

    rows: int
    resumed: int = 0
    unscored: int = 0
    written: int = 0


def score_corpus(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    text_column: str = "text",
    model: str | os.PathLike[str] = "default",
    workers: int | None = None,
    ray_address: str | None = None,
    keep_grade: tuple[float, float] | None = None,
    encoding: str | None = None,
    device: str = "cpu",
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Summary:
    """Write the rows of a table, or the files of a folder, to `output` with their scores.

    `workers` defaults to one here, and to one for each CPU or GPU on Ray. `keep_grade` keeps
    rows whose grade lies in (low, high), ends included. `on_progress` gets rows done and all rows.
    """
    source, output = Path(source), Path(output)
    # Ray's workers run in another folder, and may have foveal installed in another place.
    model = str(model if model_folder(model).is_relative_to(SHIPPED) else Path(model).resolve())
    write = writer_for(output)
    folder = output.with_name(f"{output.name}.partial")
    _check_paths(source, output, folder)
    if ray_address is not None:
        require_extra("ray", "ray")
    settings = Settings(model, encoding, device)
    salt = settings.fingerprint()
    table = open_source(source, text_column, encoding)
    summary = Summary(table.count)
    folder.mkdir(parents=True, exist_ok=True)
    with open_checkpoint(folder) as checkpoint:
        scored = 0

        def missing() -> Iterator[Task]:
            for task in split_into_tasks(table.documents(), salt):
                if checkpoint.get(task.key) is None:
                    yield task
                else:
                    summary.resumed += len(task.documents)
                    on_progress(summary.resumed + scored, table.count)

        on_progress(0, table.count)
        if ray_address is None:
            results = processes.score_tasks(missing(), settings, workers or 1)
        else:
            from foveal.batch import cluster

            results = cluster.score_tasks(missing(), settings, workers, ray_address)
        with closing(results):
            for key, scores in results:
                checkpoint.put(key, scores)
                scored += len(json.loads(scores))
                on_progress(summary.resumed + scored, table.count)
        stored = _stored_scores(table, salt, checkpoint, keep_grade, summary)
        _publish(write, table, stored, folder / "rows", output)
    (folder / FILE_NAME).unlink()
    with suppress(OSError):  # it holds something of the user's
        folder.rmdir()
    return summary


def _check_paths(source: Path, output: Path, folder: Path) -> None:
    if output.is_dir():
        raise InputError(f"{output} is a folder; name a file for the output")
    target = output.resolve()
    same = target.exists() and source.exists() and target.samefile(source)
    if same or source.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{output} would overwrite the input; choose another name")


def _stored_scores(
    table: Source,
    salt: bytes,
    checkpoint: Checkpoint,
    keep_grade: tuple[float, float] | None,
    summary: Summary,
) -> Iterator[Scores | None]:
    """Each row's scores, or None for a row that is filtered out."""
    for task in split_into_tasks(table.documents(), salt):
        stored = checkpoint.get(task.key)
        if stored is None:
            raise InputError("the input changed during the run; run the command again to resume")
        for scores in json.loads(stored):
            grade = scores[_GRADE]
            kept = not keep_grade or (grade is not None and keep_grade[0] <= grade <= keep_grade[1])
            summary.unscored += grade is None
            summary.written += kept
            yield scores if kept else None


def _publish(
    write: Writer, table: Source, scores: Iterator[Scores | None], draft: Path, output: Path
) -> None:
    """Write the output under another name, and rename it once it is whole and on disk."""
    try:
        write(draft, table, scores)
        publish(draft, output)
    except OSError as error:
        raise InputError(
            f"cannot write {output} ({error.strerror or error}); "
            "make room and run the command again to resume"
        ) from None
    finally:
        draft.unlink(missing_ok=True)
