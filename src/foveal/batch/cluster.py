"""Scores tasks on Ray Data, one model for each actor.

The driver reads the input and stores the scores, so the nodes need foveal but no shared disk.
"""

import logging
import os
import site
import socket
import tempfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pyarrow as pa
import ray

from foveal.batch.tasks import Document, Settings, Task, TaskScorer
from foveal.errors import InputError

# Text handed to Ray at a time: about an hour of one core, so restarting the actors costs little.
_ROUND_BYTES = 256_000_000
_SCHEMA = pa.schema(
    {"key": pa.binary(), "data": pa.binary(), "name": pa.string(), "problem": pa.string()}
)


class _Actor:
    """Scores the rows of one task."""

    def __init__(self, settings: Settings, salt: bytes) -> None:
        self._problem = None
        try:
            if settings.fingerprint() != salt:
                raise InputError("it has another version of foveal or of the model")
            self._scorer = TaskScorer(settings)
        except InputError as error:  # raised here, it would come back inside Ray's traceback
            self._problem = f"Ray node {socket.gethostname()} cannot score: {error}"

    def __call__(self, block: pa.Table) -> pa.Table:
        keys, *fields = (column.to_pylist() for column in block.columns)
        scores = None if self._problem else self._scorer(list(map(Document, *fields)))
        return pa.table({"key": keys[:1], "scores": [scores], "problem": [self._problem]})


def private_cluster_environment(home: Path) -> dict[str, str]:
    """The variables that keep a Ray cluster to this machine. Writes a file in `home`."""
    # Without this file, Ray asks the clouds' metadata servers where it runs, statistics or not.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    return {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "PYTHONUSERBASE": site.getuserbase(),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this means loopback only
        "RAY_USAGE_STATS_ENABLED": "0",
    }


@contextmanager
def _private_cluster() -> Iterator[None]:
    saved, constants = dict(os.environ), ray._private.ray_constants
    was_open = constants.ENABLE_RAY_CLUSTER  # read from the environment when Ray was imported
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(private_cluster_environment(Path(home)))
        constants.ENABLE_RAY_CLUSTER = False
        try:
            yield
        finally:
            constants.ENABLE_RAY_CLUSTER = was_open
            os.environ.clear()
            os.environ.update(saved)


def _check_reachable(address: str) -> None:
    """Ray itself would try for many minutes."""
    if "://" in address:
        raise InputError("Ray Data does not run over Ray Client; give the head node's HOST:PORT")
    try:
        place = urlsplit(f"//{address}")
        if not place.port:
            raise ValueError("give HOST:PORT, auto or local")
        socket.create_connection((place.hostname, place.port), timeout=10).close()
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach Ray at {address}: {error}") from None


@contextmanager
def connected(address: str, workers: int | None) -> Iterator[None]:
    """Join the cluster at `address`, unless this process is in one. "local" starts a new one."""
    with ExitStack() as stack:
        if not ray.is_initialized():
            # Ray's C++ core logs harmless notes as errors. Real faults arrive as exceptions.
            os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
            options = {}
            if address == "local":
                stack.enter_context(_private_cluster())
                options = {"num_cpus": workers, "include_dashboard": False}
            elif address != "auto":
                _check_reachable(address)
            try:
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
            except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
                raise InputError(f"cannot use Ray at {address}: {error}") from None
            stack.callback(ray.shutdown)
        yield


def _next_round(tasks: Iterator[Task]) -> list["ray.ObjectRef"]:
    """Put tasks in Ray's object store, one block each."""
    blocks, size = [], 0
    while size < _ROUND_BYTES and (task := next(tasks, None)):
        keys = [task.key] * len(task.documents)
        block = pa.table([keys, *map(list, zip(*task.documents, strict=True))], schema=_SCHEMA)
        blocks.append(ray.put(block))
        size += block.nbytes
    return blocks


def score_tasks(
    tasks: Iterable[Task], settings: Settings, workers: int | None, address: str
) -> Generator[tuple[bytes, str]]:
    """The key and scores of each task, as they are finished. Ray reruns those of a dead actor."""
    tasks, gpus = iter(tasks), int(settings.device == "cuda")
    with connected(address, workers):
        if gpus and not ray.cluster_resources().get("GPU"):  # Ray would wait for one for ever
            raise InputError(f"Ray at {address} has no GPU; add one, or leave out --device cuda")
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        while blocks := _next_round(tasks):
            places = max(1, int(ray.cluster_resources().get("GPU" if gpus else "CPU", 0)))
            size = min(workers or places, len(blocks))
            scored = ray.data.from_arrow_refs(blocks).map_batches(
                _Actor,
                fn_constructor_args=(settings, settings.fingerprint()),
                compute=ray.data.ActorPoolStrategy(min_size=min(size, places), max_size=size),
                batch_size=None,  # a whole block, which is one task
                batch_format="pyarrow",
                num_cpus=1,
                num_gpus=gpus,
            )
            try:
                for row in scored.iter_rows():
                    if row["problem"]:
                        raise InputError(row["problem"])
                    yield row["key"], row["scores"]
            except ray.exceptions.RayError as error:
                cause = str(error).strip().splitlines()[-1]
                raise InputError(f"Ray failed ({cause}); run the command again to resume") from None
