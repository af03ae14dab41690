"""Makes a model's graph fit for ONNX Runtime's CUDA provider."""

from pathlib import Path

import onnx
from onnx.helper import make_node


def with_float_products(path: Path) -> bytes:
    """The graph in `path`, with each int8 product done in float32 on the same rounded numbers.

    CUDA has no kernel for the int8 product, which would send every layer back to the CPU.
    """
    model = onnx.load(path, load_external_data=False)
    nodes = []
    for node in model.graph.node:
        if node.op_type != "MatMulIntegerToFloat":
            nodes.append(node)
            continue
        values, weights, step, scales, zero, _, bias = node.input
        left, right, product = (f"{node.output[0]}_{part}" for part in ("left", "right", "product"))
        nodes += [
            make_node("DequantizeLinear", [values, step, zero], [left]),
            make_node("DequantizeLinear", [weights, scales], [right], axis=1),
            make_node("MatMul", [left, right], [product]),
            make_node("Add", [product, bias], node.output),
        ]
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    serialized: bytes = model.SerializeToString()
    return serialized
