"""Scores tasks on this machine, one model for each process."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice

from foveal.batch.tasks import Settings, Task, TaskScorer
from foveal.errors import InputError

_worker_scorer = cache(TaskScorer)


def score_tasks(
    tasks: Iterable[Task], settings: Settings, workers: int
) -> Generator[tuple[bytes, str]]:
    """The key and scores of each task, as they are finished."""
    tasks = iter(tasks)
    first = list(islice(tasks, workers))  # a small job needs fewer processes, or none
    tasks = chain(first, tasks)
    if len(first) == 1:
        scorer = TaskScorer(settings)
        yield from ((task.key, scorer(task.documents)) for task in tasks)
    elif first:
        yield from _score_in_pool(tasks, settings, len(first))


def _score_in_pool(
    tasks: Iterable[Task], settings: Settings, workers: int
) -> Generator[tuple[bytes, str]]:
    # Forking would copy the threads' locks of Arrow and ONNX Runtime in whatever state they are.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    running: set[Future[tuple[bytes, str]]] = set()
    try:
        while True:
            for task in islice(tasks, 2 * workers - len(running)):
                with _ctrl_c_held_back():
                    running.add(pool.submit(_score, task, settings))
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
    except BrokenProcessPool:
        if sys.version_info < (3, 11, 5):  # there, shutting down waits for ever on this full pipe
            pool._call_queue._reader.close()  # type: ignore[attr-defined]
        raise InputError(
            "a worker was killed, perhaps for lack of memory; "
            "run the command again to resume, with fewer --workers if it recurs"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A worker that starts inside inherits this, so Ctrl-C cannot kill it while it loads."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would otherwise wait for ever once their parent is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _score(task: Task, settings: Settings) -> tuple[bytes, str]:
    return task.key, _worker_scorer(settings)(task.documents)
