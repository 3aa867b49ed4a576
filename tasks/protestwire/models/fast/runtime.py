"""Where a graph runs in ONNX Runtime, and in what arithmetic."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from protestwire.errors import first_line
from protestwire.models.network import device
from protestwire.settings import native_default

# Or it reports to Microsoft, from a thread that a forked task would lack.
with native_default("ORT_DISABLE_TELEMETRY", "1"):
    import onnxruntime

CUDA = "CUDAExecutionProvider"


@dataclass(frozen=True)
class Runtime:
    name: str
    provider: str
    is_half_precision: bool
    batch_tokens: int

    @property
    def threads(self) -> int:
        """On a GPU, one prepares a batch while the other's is computed."""
        return 2 if self.provider == CUDA else device.cores()

    def session(self, model: bytes) -> Any:
        """It uses one thread: callers run whole batches side by side, which scales better."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The graph is fused already, and the runtime's own fusion of Add and norm is slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False
        # The card may be shared.
        frugal = {"arena_extend_strategy": "kSameAsRequested"} if self.provider == CUDA else {}
        # Or a failing GPU would hand its half precision to the CPU, unseen.
        session = onnxruntime.InferenceSession(
            model, options, [(self.provider, frugal)], enable_fallback=False
        )
        if session.get_providers()[0] != self.provider:
            raise RuntimeError(f"ONNX Runtime could not start its {self.provider}")
        return session


# A batch stays in a core's own cache.
ON_CPU = Runtime("CPU, in 8 bits", "CPUExecutionProvider", False, 384)
ON_GPU = Runtime("GPU, in half precision", CUDA, True, 16_384)


def runtime_for(asked: str) -> Runtime:
    """`asked` is the setting `device`."""
    return ON_GPU if device.uses_gpu(asked, _fault_of_cuda) else ON_CPU


@cache
def _fault_of_cuda() -> str | None:
    if CUDA not in onnxruntime.get_available_providers():
        return "the installed ONNX Runtime is the one for CPUs"
    from protestwire.models.fast.builder import Builder

    # NVIDIA's libraries from pip, before any of the system's.
    onnxruntime.preload_dlls(directory="")
    try:
        graph = Builder(ON_GPU)
        graph.session("rows", graph.op("Relu", "rows"))
    except Exception as error:
        return first_line(error)
    return None
