"""The plot encoder: the int8 MiniLM with a low-rank update merged into its weights."""

import hashlib
from functools import cached_property
from pathlib import Path

import numpy as np

from narrsim_core.encoders.quantised import QuantisedMiniLM
from narrsim_core.store.cache import Cache, code_version, key

_LEVELS = 64  # As in the download: 7 bits keep AVX2's sums of products from saturating.


class PlotEncoder(QuantisedMiniLM):
    """Puts one event in two settings close together, and two events in one setting far apart."""

    name = "narrsim's plot encoder"

    def __init__(self, update: Path) -> None:
        super().__init__()
        self.update = update

    @cached_property
    def identity(self) -> str:
        digest = hashlib.sha256(self.update.read_bytes()).hexdigest()[:16]
        return f"{super().identity}/{code_version('plot/encoder.py')}/{digest}"

    def _weights(self) -> bytes:
        stock = super()._weights
        found = Cache("models").arrays(
            key(self.identity), lambda: {"onnx": np.frombuffer(_merge(str(stock()), self.update), np.uint8)}
        )
        return found["onnx"].tobytes()


def _merge(stock: str, update: Path) -> bytes:
    """The ONNX model with `up @ down` added to each layer's weights (Hu and others, 2022)."""
    import onnx
    from onnx.numpy_helper import from_array, to_array
    from safetensors.numpy import load_file

    model, factors = onnx.load(stock), load_file(update)
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    for node in model.graph.node:
        if node.op_type == "MatMulInteger":
            layer = ".".join(node.name.split("/")[2:-1])
            levels, steps = tensors[node.input[1]], tensors[node.input[1].replace("quantized", "scale")]
            up, down = (factors[f"{layer}.{part}"].astype(np.float32) for part in ("up", "down"))
            weights = to_array(levels) * to_array(steps) + (up @ down).T
            step = np.abs(weights).max(axis=0) / _LEVELS
            levels.CopyFrom(from_array(np.rint(weights / step).astype(np.int8), levels.name))
            steps.CopyFrom(from_array(step.astype(np.float32), steps.name))
    return model.SerializeToString()
