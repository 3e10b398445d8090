"""Cheaper arithmetic for bulk work: int8 for CPUs, fp16 for GPUs."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import onnx

from taxotui.models.encoder.settings import Precision


def convert(source: Path, target: Path, precision: Precision) -> None:
    # The runtime's own transformer fusions are left out: on a CPU they made int8 a sixth slower.
    with _quietly():
        if precision == "int8":
            from onnxruntime.quantization import quantize_dynamic

            # Weights of seven bits cannot overflow on processors without VNNI.
            quantize_dynamic(
                onnx.load(source),
                target,
                op_types_to_quantize=["MatMul"],
                per_channel=True,
                reduce_range=True,
                extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
            )
        else:
            from onnxruntime.transformers.float16 import convert_float_to_float16
            from onnxruntime.transformers.onnx_model import OnnxModel

            halved = OnnxModel(convert_float_to_float16(onnx.load(source), keep_io_types=True))
            halved.topological_sort()
            onnx.save(halved.model, target)


@contextmanager
def _quietly() -> Iterator[None]:
    """The converters give advice on the root logger, which would end up on the user's screen."""
    before, handler = logging.root.manager.disable, logging.NullHandler()
    logging.root.addHandler(handler)
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(before)
        logging.root.removeHandler(handler)
