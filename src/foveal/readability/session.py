"""Runs a model's ONNX graph on batches of sentences that have one length."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnxruntime

from foveal.errors import InputError

NETWORK_FILE = "network.onnx"
TOKENIZER_FILE = "tokenizer.json"

_BATCH_TOKENS = 512  # keeps a layer's activations in the CPU's cache
_MOST_THREADS = 4  # such small batches gain nothing from more
_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


def open_session(
    path: Path, threads: int | None = None, device: str = "cpu"
) -> onnxruntime.InferenceSession:
    """The graph in `path`, ready to run from any number of threads."""
    if device not in _PROVIDERS:
        raise InputError(f"unknown device {device!r}; choose {' or '.join(_PROVIDERS)}")
    if _PROVIDERS[device] not in onnxruntime.get_available_providers():
        raise InputError(
            "the cuda device needs the onnxruntime-gpu package in place of onnxruntime"
        )
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or min(os.cpu_count() or 1, _MOST_THREADS)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    options.log_severity_level = 4  # faults arrive as exceptions
    providers = list(dict.fromkeys([_PROVIDERS[device], _PROVIDERS["cpu"]]))
    # On a CPU the fused operator is eight times slower than the two that it replaces.
    return onnxruntime.InferenceSession(
        str(path), options, providers=providers, disabled_optimizers=["SkipLayerNormFusion"]
    )


def batches(run: np.ndarray) -> Iterator[np.ndarray]:
    """The rows of `run`, which is [sentences, tokens], a batch at a time."""
    size = max(_BATCH_TOKENS // run.shape[1], 1)
    for start in range(0, len(run), size):
        yield run[start : start + size]
