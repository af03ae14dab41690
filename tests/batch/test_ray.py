"""Runs on a cluster that the tests start, on loopback."""

import os
import socket
import subprocess
import sys

import pytest

from foveal.batch import score_corpus

ray = pytest.importorskip("ray")
cluster = pytest.importorskip("foveal.batch.cluster")


@pytest.fixture(scope="module")
def address():
    with cluster.connected("local", workers=2):
        yield ray.get_runtime_context().gcs_address


def test_the_command_joins_a_cluster_and_gives_the_local_output(address, corpus, tmp_path):
    assert address.startswith("127.0.0.1:")
    command = ["batch", corpus[0], "-o", tmp_path / "out.csv", "--ray", address]
    done = subprocess.run(
        [sys.executable, "-m", "foveal", *command], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "out.csv").read_bytes() == corpus[1]


def test_a_worker_that_dies_is_replaced(address, corpus, tmp_path, monkeypatch):
    log = tmp_path / "loads"

    class DiesOnce(cluster._Actor):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self.lives = 99 if log.exists() else 2
            with log.open("a") as file:
                print(os.getpid(), file=file)

        def __call__(self, block):
            self.lives -= 1
            if self.lives < 0:
                os._exit(1)
            return super().__call__(block)

    monkeypatch.setattr(cluster, "_Actor", DiesOnce)
    score_corpus(corpus[0], tmp_path / "out.csv", ray_address=address, workers=1)
    assert (tmp_path / "out.csv").read_bytes() == corpus[1]
    loads = log.read_text().split()
    assert len(loads) == len(set(loads)) == 2  # one model for each worker, over five tasks


def test_a_cluster_without_a_gpu_is_refused_for_cuda(address, corpus, tmp_path):
    if ray.cluster_resources().get("GPU"):
        pytest.skip("this machine has a GPU")
    with pytest.raises(ValueError, match="has no GPU"):
        score_corpus(corpus[0], tmp_path / "out.csv", ray_address=address, device="cuda")


def test_a_closed_port_is_reported_at_once():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ValueError, match="cannot reach Ray"):
            cluster._check_reachable(f"127.0.0.1:{closed.getsockname()[1]}")
