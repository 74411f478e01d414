"""Getting the most from the processor at hand, and measuring what that is."""

import ctypes
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import torch

# The share of the matrix-product rate that whole training steps are assumed to sustain.
_EFFICIENCY = {torch.float32: 0.4, torch.bfloat16: 0.5}
# bf16 speeds the products alone. The rest of a step then costs as much as so many more parameters would.
_OVERHEAD = {torch.float32: 0, torch.bfloat16: 1_700_000}


def compute_type(precision: str, device: torch.device) -> torch.dtype:
    """bf16 only where it is native: emulated, it is slower than fp32."""
    if precision == "auto":
        precision = "bf16" if _has_native_bf16(device) else "fp32"
    return torch.bfloat16 if precision == "bf16" else torch.float32


def computing_in(dtype: torch.dtype, device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=dtype == torch.bfloat16)


def _has_native_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def matrix_product_rate(device: torch.device, dtype: torch.dtype, seconds: float = 0.2) -> float:
    """Operations a second in the fastest of some products of a layer's size."""
    x, w = torch.ones(1536, 256, device=device, dtype=dtype), torch.ones(256, 512, device=device, dtype=dtype)
    repeats = 1 if device.type == "cpu" else 50
    times: list[float] = []
    while sum(times) < seconds or len(times) < 3:
        started = time.perf_counter()
        [x @ w for _ in range(repeats)][-1][0, 0].item()  # Reading a result waits for the device.
        times.append(time.perf_counter() - started)
    return 2 * repeats * x.numel() * w.size(1) / min(times)


def training_rate(device: torch.device, dtype: torch.dtype) -> tuple[float, float]:
    """The operations a second that a step is expected to sustain, and its overhead in parameters."""
    return _EFFICIENCY[dtype] * matrix_product_rate(device, dtype), _OVERHEAD[dtype]


@contextmanager
def tuned_for_training(threads: int) -> Iterator[None]:
    _keep_freed_memory()
    _keep_few_kernels()
    torch.set_flush_denormal(True)  # Tiny probabilities otherwise take the processor's slow path.
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def _keep_few_kernels() -> None:
    """oneDNN builds a bf16 kernel for each shape of product. The 1,024 that it would keep take a gigabyte."""
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):  # Its own, and PyTorch's.
        os.environ.setdefault(cache, "64")


def _keep_freed_memory() -> None:
    """glibc gives large blocks back to the system, and each step would fault them in again."""
    trim_threshold, most_mapped_blocks, most_arenas = -1, -4, -8
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            libc = ctypes.CDLL("libc.so.6")
            libc.mallopt(trim_threshold, 1 << 30)
            libc.mallopt(most_mapped_blocks, 0)
            libc.mallopt(most_arenas, 1)  # A thread's own arena would ignore the other two.
