"""Where torch trains, and in which precision."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch

from taxotui.models.encoder.errors import DeviceError
from taxotui.models.encoder.settings import Device


def torch_device(device: Device) -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if device == "auto":
        return torch.device(next(name for name, there in available.items() if there))
    if not available[device]:
        raise DeviceError(f"torch finds no {device.upper()} device. Use the device cpu or auto.")
    return torch.device(device)


def mixed_precision(device: torch.device) -> AbstractContextManager[Any]:
    """bf16 where the hardware has it. Emulated, it is slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        features = torch.cpu.get_capabilities()
        native = device.type == "cpu" and bool(features.get("avx512_bf16") or features.get("amx_bf16"))
    return torch.autocast(device.type, torch.bfloat16) if native else nullcontext()
