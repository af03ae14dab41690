import numpy as np
import onnx
import onnxruntime
import pytest

import foveal
from foveal.readability.gpu import with_float_products
from foveal.readability.scorer import model_folder
from foveal.readability.session import NETWORK_FILE, open_session

HAS_CUDA = "CUDAExecutionProvider" in onnxruntime.get_available_providers()
TEXT = "The committee postponed its deliberations. Owls hunt mice at night."


def test_the_graph_for_a_gpu_gives_the_same_channels():
    path = model_folder("default") / NETWORK_FILE
    graph = with_float_products(path)
    kinds = {node.op_type for node in onnx.load_from_string(graph).graph.node}
    assert "MatMulIntegerToFloat" not in kinds
    options = onnxruntime.SessionOptions()  # or the CPU would make the int8 products again
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    random = np.random.default_rng(0)
    feed = {
        "pieces": random.integers(2000, 5000, (4, 20), np.int32),
        "features": random.normal(0, 0.5, (4, 20, 24)).astype(np.float32),
    }
    (expected,) = open_session(path).run(None, feed)
    (channels,) = onnxruntime.InferenceSession(graph, options).run(None, feed)
    assert abs(channels - expected).mean() < 0.03 * expected.std()


@pytest.mark.skipif(HAS_CUDA, reason="onnxruntime-gpu is installed")
def test_cuda_without_its_packages_names_them():
    with pytest.raises(foveal.InputError, match="onnxruntime-gpu"):
        foveal.score(TEXT, device="cuda")


@pytest.mark.skipif(not HAS_CUDA, reason="needs onnxruntime-gpu and a GPU")
@pytest.mark.parametrize("model", ["default", "fast"])
def test_a_gpu_agrees_with_the_cpu(model):
    on_gpu, on_cpu = (foveal.score(TEXT, model, device=device) for device in ("cuda", "cpu"))
    assert on_gpu.difficulty == pytest.approx(on_cpu.difficulty, abs=0.03)
    assert on_gpu.learner_seconds == pytest.approx(on_cpu.learner_seconds, rel=0.01)
