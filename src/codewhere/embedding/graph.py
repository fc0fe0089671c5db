"""An ONNX graph is written from a checkpoint's weights, already fused and quantised.

The graph takes one text at a time. Activations are quantised on the fly from their own range, so in a
batch a text's vector would depend on its neighbours.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper

from codewhere.embedding.layout import WEIGHTS

FUSED = "com.microsoft"
# CPUs without VNNI add two uint8 * int8 products in 16 bits. 2 * 255 * 64 is the most that fits.
WEIGHT_LIMIT = 64
ACTIVATIONS = {"gelu": ("Gelu", {}), "silu": ("QuickGelu", {"alpha": 1.0})}


class OnnxBuilder:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self.weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: list[TensorProto] = []

    def input(self, name: str) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]))
        return name

    def constant(self, value: ArrayLike) -> str:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def floats(self, name: str) -> NDArray[np.float32]:
        return self.weights[name].astype(np.float32)

    def lookup(self, table: str, ids: str) -> str:
        rows = self.op("Gather", self.constant(self.weights[f"{table}.weight"]), ids)
        return self.op("Cast", rows, to=TensorProto.FLOAT)

    def norm(self, x: str, layer: str, epsilon: float) -> str:
        names = [name for name in (f"{layer}.weight", f"{layer}.bias") if name in self.weights]
        parameters = [self.constant(self.floats(name)) for name in names]
        return self.op("LayerNormalization", x, *parameters, epsilon=epsilon)

    def linear(self, x: str, layer: str, part: int = 0, of: int = 1, *, biased: bool = True) -> str:
        """Add a dense layer in int8, or one of the equal parts that a fused layer's output is cut into."""
        weight = np.split(self.floats(f"{layer}.weight"), of)[part].T
        scale = np.maximum(np.abs(weight).max(axis=0), 1e-12) / WEIGHT_LIMIT
        inputs = [self.constant(np.rint(weight / scale).astype(np.int8)), self.constant(scale)]
        if biased and f"{layer}.bias" in self.weights:
            inputs += ["", self.constant(np.split(self.floats(f"{layer}.bias"), of)[part])]
        return self.op("DynamicQuantizeMatMul", x, *inputs, domain=FUSED)

    def wide_linear(self, x: str, layer: str) -> str:
        """Add a dense layer whose input is huge for a few tokens, which would leave the rest no precision.

        Scaling each token to its own range lifts the cosine with the float model from 0.992 to 0.9995.
        """
        peak = self.op("ReduceMax", self.op("Abs", x), axes=[-1])
        peak = self.op("Max", peak, self.constant(np.float32(1e-9)))
        scaled = self.linear(self.op("Mul", x, self.op("Reciprocal", peak)), layer, biased=False)
        result = self.op("Mul", scaled, peak)
        if f"{layer}.bias" in self.weights:
            return self.op("Add", result, self.constant(self.floats(f"{layer}.bias")))
        return result

    def activation(self, x: str, name: str) -> str:
        kind, attributes = ACTIVATIONS[name]
        return self.op(kind, x, domain=FUSED, **attributes)

    def first_token(self, x: str) -> str:
        return self.op("Gather", x, self.integers(0), axis=1)

    def save(self, result: str, path: Path) -> None:
        """Weights go in a file of their own, which ONNX Runtime maps instead of reading."""
        output = helper.make_tensor_value_info(result, TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, [output], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=8)
        onnx.save(model, path, save_as_external_data=True, location=WEIGHTS)
