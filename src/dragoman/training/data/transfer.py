"""Sending arrays to the device without waiting for it."""

import numpy as np
import torch
from torch import Tensor


def sent(array: np.ndarray, device: torch.device) -> Tensor:
    """From pinned memory a copy joins the GPU's queue, so the host can go on to prepare the next batch."""
    tensor = torch.from_numpy(array)
    is_queued = device.type == "cuda"
    return (tensor.pin_memory() if is_queued else tensor).to(device, non_blocking=is_queued)
