"""ONNX Runtime sessions: which provider they get, and how batches are spread over cores."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from ctypes import CDLL, byref, c_int
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime as ort

from taxotui.models.encoder.arrays import Floats, Ints, Tokens
from taxotui.models.encoder.embedding.tokens import length_sorted, padded
from taxotui.models.encoder.errors import DeviceError, ModelError, first_line, how_to_install
from taxotui.models.encoder.settings import Device, Precision

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
# On a CPU, a batch that stays in the core's own cache is fastest.
_BATCH_TOKENS = {CPU: 512, CUDA: 16_384}


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _has_gpu() -> bool:
    """Asks the driver, as the runtime lists CUDA on any machine and prints errors when it is tried."""
    with suppress(OSError):
        driver, count = CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1"), c_int()
        return driver.cuInit(0) == 0 and driver.cuDeviceGetCount(byref(count)) == 0 and count.value > 0
    return False


@cache
def _cuda_works() -> bool:
    if CUDA not in ort.get_available_providers() or not _has_gpu():
        return False
    from onnx.parser import parse_model

    probe = parse_model('<ir_version: 8, opset_import: ["": 18]> p (float[1] x) => (float[1] y) {y = Abs(x)}')
    ort.preload_dlls()
    return CUDA in _open(probe.SerializeToString(), CUDA).get_providers()


def provider_for(device: Device) -> str:
    """MPS serves torch only, so graphs run on the CPU there."""
    if device in ("auto", "cuda") and _cuda_works():
        return CUDA
    if device == "cuda":
        if _has_gpu():
            raise DeviceError(f"ONNX Runtime cannot load CUDA. {how_to_install('gpu')}")
        raise DeviceError("This machine has no CUDA device. Use the device cpu or auto.")
    return CPU


def bulk_precision(device: Device) -> Precision:
    return "fp16" if provider_for(device) == CUDA else "int8"


def _open(graph: Path | bytes, provider: str, threads: int = 1) -> ort.InferenceSession:
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # TF32 would make fp32 on a GPU differ from fp32 on a CPU.
    providers = [(CUDA, {"use_tf32": 0}), CPU] if provider == CUDA else [CPU]
    try:
        return ort.InferenceSession(graph, options, providers=providers)
    except Exception as error:  # The runtime's errors share no base class.
        raise ModelError(f"Cannot load the model: {first_line(error)}. Export or fetch it again.") from error


class Session:
    """Runs a graph that takes token ids. Each core takes whole batches, which beats sharing one."""

    def __init__(
        self, graph: Path | bytes, *, pad_id: int, max_tokens: int, device: Device, threads: int | None
    ) -> None:
        self._session = _open(graph, provider_for(device))
        self._pad_id, self._max_tokens = pad_id, max_tokens
        self.provider: str = self._session.get_providers()[0]
        """The one really in use."""
        if device == "cuda" and self.provider != CUDA:
            raise DeviceError(
                "The model could not be put on the CUDA device. Free it, or use the device cpu."
            )
        self._workers = threads or (2 if self.provider == CUDA else usable_cores())

    def batches(self, tokens: Tokens) -> Iterator[tuple[Ints, Floats]]:
        """Row numbers with the graph's output for them, as they are finished."""

        def run(rows: Ints) -> tuple[Ints, Floats]:
            return rows, self._session.run(None, padded([tokens[row] for row in rows], self._pad_id))[0]

        pool = ThreadPoolExecutor(self._workers)
        try:
            yield from pool.map(run, length_sorted(tokens, _BATCH_TOKENS[self.provider], self._max_tokens))
        finally:
            pool.shutdown(cancel_futures=True)

    def __call__(self, tokens: Tokens) -> Floats:
        """For at least one text."""
        rows, outputs = zip(*self.batches(tokens), strict=True)
        in_order: Floats = np.concatenate(outputs)[np.argsort(np.concatenate(rows))]
        return in_order
