"""Writes trained networks as ONNX graphs, with the encoder in int8.

Activation ranges are fixed at export from sample sentences. Dynamic quantisation would take them
from each batch, and so make a text's result depend on its company. Weights use 7 bits, because
CPUs without VNNI add pairs of 8-bit products in 16 bits, where they can saturate.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from foveal.training.encoder import Encoder

Ranges = dict[nn.Module, tuple[Tensor, Tensor]]

_RUNTIME = "com.microsoft"  # ONNX Runtime's fused operators
_WEIGHT_LEVELS = 63
_SHRINKING = 0.8  # the usual 0.5 leaves three times the error, nearly all of it after GELU


def input_ranges(encoder: Encoder, run: Callable[[], object]) -> Ranges:
    """The lowest and highest input, by channel, of each linear layer of `encoder` during `run`."""
    ranges: Ranges = {}

    def observe(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        low, high = inputs[0].float().aminmax(dim=0)
        old_low, old_high = ranges.get(module, (low, high))
        ranges[module] = low.minimum(old_low), high.maximum(old_high)

    linears = [module for module in encoder.modules() if isinstance(module, nn.Linear)]
    hooks = [linear.register_forward_pre_hook(observe) for linear in linears]
    with torch.no_grad():
        run()
    for hook in hooks:
        hook.remove()
    return ranges


def _int8(weights: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """Whole numbers within ±`levels`, and the scale of each row."""
    scales = weights.abs().amax(1).clamp(min=1e-8) / levels
    return (weights / scales[:, None]).round().to(torch.int8), scales


class Graph:
    """An ONNX graph under construction. Values are names; tensors are [batch, tokens, ...]."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []

    def input(
        self, name: str, dtype: type, *trailing: int, leading: Sequence[str] = ("batch", "tokens")
    ) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, [*leading, *trailing]))
        return name

    def op(self, kind: str, *inputs: Any, domain: str = "", **attributes: Any) -> str:
        """Add an operator. Inputs that are not names become constants."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, value: Any) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self._constants.append(numpy_helper.from_array(array, f"constant_{len(self._constants)}"))
        return self._constants[-1].name

    def concat(self, *values: str) -> str:
        return self.op("Concat", *values, axis=-1)

    def channels(self, value: str, part: slice) -> str:
        return self.op("Slice", value, [part.start], [part.stop], [-1])

    def gelu(self, value: str) -> str:
        return self.op("Gelu", value, domain=_RUNTIME)

    def linear(self, value: str, linear: nn.Linear) -> str:
        """A linear layer in float32."""
        return self.op("Add", self.op("MatMul", value, linear.weight.T), linear.bias)

    def embedding(self, ids: str, table: Tensor) -> str:
        """Rows of a table that is stored in int8."""
        rows, scales = _int8(table, 127)
        floats = self.op("Cast", self.op("Gather", rows, ids), to=onnx.TensorProto.FLOAT)
        return self.op("Mul", floats, self.op("Gather", scales[:, None], ids))

    def table(self, table: Tensor) -> str:
        """A small table that is stored in int8. ONNX Runtime makes it float32 as it loads."""
        rows, scales = _int8(table, 127)
        return self.op("Mul", self.op("Cast", rows, to=onnx.TensorProto.FLOAT), scales[:, None])

    def int8_linear(self, value: str, linear: nn.Linear, ranges: Ranges) -> str:
        """A linear layer in int8.

        A few channels are far larger than the rest. Each is shrunk before rounding and its
        weights grown to match, which shares the error between the two (Xiao et al. 2023).
        """
        low, high = ranges[linear]
        reach = high.maximum(-low).clamp(min=1e-3)
        reach = reach.clamp(min=reach.median())  # a quiet channel may be louder on other text
        weight_reach = linear.weight.abs().amax(0).clamp(min=1e-5)
        shrink = reach**_SHRINKING / weight_reach ** (1 - _SHRINKING)
        lowest, highest = (low / shrink).min().clamp(max=0), (high / shrink).max()
        step = (highest - lowest) / 255
        zero = (-lowest / step).round().to(torch.uint8)
        weights, scales = _int8(linear.weight * shrink, _WEIGHT_LEVELS)
        rounded = self.op("QuantizeLinear", self.op("Mul", value, 1 / shrink), step, zero)
        inputs = [rounded, weights.T, step, scales, zero, "", linear.bias]
        return self.op("MatMulIntegerToFloat", *inputs, domain=_RUNTIME)

    def _add_and_norm(self, value: str, other: str, norm: nn.LayerNorm) -> str:
        summed = self.op("Add", value, other)
        return self.op("LayerNormalization", summed, norm.weight, norm.bias, epsilon=norm.eps)

    def encoder(self, encoder: Encoder, pieces: str, ranges: Ranges, added: str = "") -> str:
        """The token states of `encoder`, for a batch of sentences of one length."""
        length = self.op("Shape", pieces, start=1)
        positions = self.op("Slice", encoder.positions.weight.half(), [0], length, [0])
        positions = self.op("Cast", positions, to=onnx.TensorProto.FLOAT)
        states = self.embedding(pieces, encoder.pieces.weight)
        if added:
            states = self.op("Add", states, added)
        states = self._add_and_norm(states, positions, encoder.norm)
        layers: Sequence[Any] = list(encoder.layers)
        for layer in layers:
            projected = self.int8_linear(states, layer.project, ranges)
            width = encoder.width
            parts = [self.channels(projected, slice(n * width, (n + 1) * width)) for n in range(3)]
            mixed = self.op(
                "MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=layer.attend.heads
            )
            merged = self.int8_linear(mixed, layer.merge, ranges)
            states = self._add_and_norm(merged, states, layer.first_norm)
            hidden = self.gelu(self.int8_linear(states, layer.widen, ranges))
            narrowed = self.int8_linear(hidden, layer.narrow, ranges)
            states = self._add_and_norm(narrowed, states, layer.second_norm)
        return states

    def save(self, path: Path, **outputs: str) -> None:
        """Write the graph, with these float32 outputs by name."""
        nodes = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        results = [helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, None) for n in outputs]
        graph = helper.make_graph(
            self._nodes + nodes, "foveal", self._inputs, results, self._constants
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=8), path)
