"""Runs a model's ONNX graph on batches of sentences that have one length."""

import os
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnxruntime

from foveal.errors import InputError

NETWORK_FILE = "network.onnx"
TOKENIZER_FILE = "tokenizer.json"

# On a CPU, few enough to keep a layer's activations in the cache.
_BATCH_TOKENS = {"cpu": 512, "cuda": 16_384}
_MOST_THREADS = 4  # such small batches gain nothing from more
_CUDA = "CUDAExecutionProvider"


def open_session(
    path: Path, threads: int | None = None, device: str = "cpu"
) -> onnxruntime.InferenceSession:
    """The graph in `path`, ready to run from any number of threads."""
    if device not in _BATCH_TOKENS:
        raise InputError(f"unknown device {device!r}; choose {' or '.join(_BATCH_TOKENS)}")
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or min(os.cpu_count() or 1, _MOST_THREADS)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # it would keep a plan for every shape of batch
    options.log_severity_level = 4  # faults arrive as exceptions
    if device == "cuda":
        return _open_on_gpu(path, options)
    # On a CPU the fused operator is eight times slower than the two that it replaces.
    return onnxruntime.InferenceSession(
        str(path), options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def _open_on_gpu(path: Path, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
    if _CUDA not in onnxruntime.get_available_providers() or not find_spec("onnx"):
        raise InputError(
            "the cuda device needs other packages; run: pip uninstall onnxruntime && "
            "pip install onnx 'onnxruntime-gpu[cuda,cudnn]'"
        )
    from foveal.readability.gpu import with_float_products

    graph = with_float_products(path)
    with redirect_stdout(sys.stderr):  # ONNX Runtime prints its advice where results belong
        onnxruntime.preload_dlls()
        session = onnxruntime.InferenceSession(graph, options, [(_CUDA, {"use_tf32": 0})])
    if _CUDA not in session.get_providers():  # it has fallen back on the CPU
        raise InputError("ONNX Runtime could not start CUDA; check the GPU and its driver")
    return session


def batches(run: np.ndarray, device: str = "cpu") -> Iterator[np.ndarray]:
    """The rows of `run`, which is [sentences, tokens], a batch at a time."""
    size = max(_BATCH_TOKENS[device] // run.shape[1], 1)
    for start in range(0, len(run), size):
        yield run[start : start + size]
