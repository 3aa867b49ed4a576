"""Writing an ONNX graph, with products in 8 bits."""

from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Array = NDArray[Any]

_OWN_DOMAIN = "com.microsoft"
_RUNTIMES_OWN = {"BiasGelu", "FastGelu", "MatMulIntegerToFloat", "MultiHeadAttention"}


class Builder:
    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        """Adds a node. Values are passed by name, and arrays become constants."""
        output = f"{kind}{len(self._nodes)}"
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        domain = _OWN_DOMAIN if kind in _RUNTIMES_OWN else ""
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def products(self, rows: str, *kernels: Array) -> list[str]:
        """Each row is rounded to its own scale, so no answer depends on the rest of its batch."""
        largest = self.op("ReduceMax", self.op("Abs", rows), axes=[1])
        scale = self.op("Mul", self.op("Max", largest, _float(1e-6)), _float(1 / 127))
        flat_scale = self.op("Reshape", scale, np.array([-1]))
        middle = numpy_helper.from_array(np.array([128], np.uint8))
        middles = self.op("ConstantOfShape", self.op("Shape", flat_scale), value=middle)
        rounded = self.op("QuantizeLinear", rows, flat_scale, middles, axis=0)
        return [self.op("Mul", self._product(rounded, kernel), scale) for kernel in kernels]

    def session(self, inputs: dict[str, type], output: str) -> Any:
        """It uses one thread: callers run whole batches side by side, which scales better."""
        types = {name: helper.np_dtype_to_tensor_dtype(np.dtype(t)) for name, t in inputs.items()}
        graph = helper.make_graph(
            self._nodes,
            "protestwire",
            [helper.make_tensor_value_info(name, kind, None) for name, kind in types.items()],
            [helper.make_empty_tensor_value_info(output)],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_OWN_DOMAIN, 1)]
        model = helper.make_model(graph, ir_version=8, opset_imports=versions)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The graph is fused already, and the runtime's own fusion of Add and norm is slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False
        return onnxruntime.InferenceSession(
            model.SerializeToString(), options, ["CPUExecutionProvider"]
        )

    def _product(self, rounded: str, kernel: Array) -> str:
        scales = np.maximum(np.abs(kernel).max(axis=0), 1e-12).astype(np.float32) / 127
        steps = np.round(kernel / scales)
        zero = np.array(0, np.int8) if _signed_products_are_exact() else np.array(128, np.uint8)
        stored, middle = (steps + zero).astype(zero.dtype), np.array(128, np.uint8)
        return self.op("MatMulIntegerToFloat", rounded, stored, _float(1), scales, middle, zero)

    def _constant(self, array: Array) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.require(array, requirements="C"), name))
        return name


@cache
def _signed_products_are_exact() -> bool:
    """They are the faster, but overflow on x86 processors without VNNI."""
    graph = Builder()
    product = graph.op("MatMulInteger", "rows", np.full((64, 64), 127, np.int8))
    rows = np.full((8, 64), 255, np.uint8)
    (sums,) = graph.session({"rows": np.uint8}, product).run(None, {"rows": rows})
    return bool((sums == 64 * 255 * 127).all())


def _float(value: float) -> Array:
    return np.array(value, np.float32)
