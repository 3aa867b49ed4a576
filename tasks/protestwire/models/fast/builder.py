"""Writing an ONNX graph: with products in 8 bits, or all in half precision."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from onnx import helper, numpy_helper

if TYPE_CHECKING:
    from protestwire.models.fast.runtime import Runtime

Array = NDArray[Any]

_OWN_DOMAIN = "com.microsoft"
_RUNTIMES_OWN = {"BiasGelu", "FastGelu", "MatMulIntegerToFloat", "MultiHeadAttention"}


class Builder:
    def __init__(self, runtime: "Runtime") -> None:
        self._runtime = runtime
        self.floats = np.dtype(np.float16 if runtime.is_half_precision else np.float32)
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        """Adds a node. Values are passed by name, and arrays become constants."""
        output = f"{kind}{len(self._nodes)}"
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        domain = _OWN_DOMAIN if kind in _RUNTIMES_OWN else ""
        self._nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def cast(self, values: str, to: Any) -> str:
        if not self._runtime.is_half_precision:
            return values
        return self.op("Cast", values, to=helper.np_dtype_to_tensor_dtype(np.dtype(to)))

    def products(self, rows: str, *kernels: Array) -> list[str]:
        if self._runtime.is_half_precision:
            return [self.op("MatMul", rows, kernel) for kernel in kernels]
        # Each row is rounded to its own scale, so no answer depends on the rest of its batch.
        largest = self.op("ReduceMax", self.op("Abs", rows), axes=[1])
        scale = self.op("Mul", self.op("Max", largest, np.array(1e-6)), np.array(1 / 127))
        flat_scale = self.op("Reshape", scale, np.array([-1]))
        middle = numpy_helper.from_array(np.array([128], np.uint8))
        middles = self.op("ConstantOfShape", self.op("Shape", flat_scale), value=middle)
        rounded = self.op("QuantizeLinear", rows, flat_scale, middles, axis=0)
        return [self.op("Mul", self._product(rounded, kernel), scale) for kernel in kernels]

    def session(self, given: str, *outputs: str) -> Any:
        """What it is given is in 32-bit floats."""
        floats = helper.np_dtype_to_tensor_dtype(np.dtype(np.float32))
        graph = helper.make_graph(
            self._nodes,
            "protestwire",
            [helper.make_tensor_value_info(given, floats, None)],
            [helper.make_empty_tensor_value_info(output) for output in outputs],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_OWN_DOMAIN, 1)]
        model = helper.make_model(graph, ir_version=8, opset_imports=versions)
        return self._runtime.session(model.SerializeToString())

    def _product(self, rounded: str, kernel: Array) -> str:
        steps, scales = _in_steps(kernel)
        middle = np.array(128, np.uint8)
        return self.op("MatMulIntegerToFloat", rounded, steps, np.array(1.0), scales, middle)

    def _constant(self, array: Array) -> str:
        name = f"constant{len(self._constants)}"
        stored = np.require(array, self.floats if array.dtype.kind == "f" else None, "C")
        self._constants.append(numpy_helper.from_array(stored, name))
        return name


def _in_steps(kernel: Array) -> tuple[Array, Array]:
    """x86 processors without VNNI add two neighbouring products in 16 bits, which must suffice."""
    pairs = np.add.reduceat(kernel, np.arange(0, len(kernel), 2))
    largest = np.maximum(np.abs(kernel).max(axis=0), np.abs(pairs).max(axis=0))
    scales = np.maximum(largest, 1e-12).astype(np.float32) / 127
    return np.round(kernel / scales).astype(np.int8), scales
