"""Which rule updates which weights, and how fast as the run goes on."""

from typing import Any

import torch
from torch import Tensor, nn

from dragoman.networks.network import Network
from dragoman.training.muon import Muon
from dragoman.training.settings import TrainingSettings

_DECAY_SHARE = 0.7


def schedule(step: int, warmup_steps: int, progress: float) -> float:
    """The share of the full learning rate: up, flat, then down to zero at the end of the budget."""
    return min(1.0, (step + 1) / (warmup_steps + 1), (1 - progress) / _DECAY_SHARE)


class Optimizer:
    def __init__(self, network: Network, settings: TrainingSettings, dtype: torch.dtype) -> None:
        embeddings = {module.weight for module in network.modules() if isinstance(module, nn.Embedding)}
        for table in embeddings:
            table.requires_grad_(settings.embedding_rate > 0)
        self.weights = [weight for weight in network.parameters() if weight.requires_grad]
        linear = [module.weight for module in network.modules() if isinstance(module, nn.Linear)]
        matrices = [weight for weight in linear if min(weight.shape) > 1 and settings.optimizer == "muon"]
        rate, decay, for_muon = settings.learning_rate, settings.weight_decay, set(matrices)

        groups = []
        for weight in (weight for weight in self.weights if weight not in for_muon):
            scale = settings.embedding_rate if weight in embeddings else 1.0
            if settings.optimizer == "relative_adamw":
                scale *= _magnitude(weight)
            decays = weight.dim() > 1 and weight not in embeddings
            groups.append({"params": [weight], "lr": rate * scale, "weight_decay": decay * decays})
        self._parts: list[torch.optim.Optimizer] = [torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)]
        if matrices:
            self._parts.append(Muon(matrices, rate, decay, dtype))
        self._groups = [(group, group["lr"]) for part in self._parts for group in part.param_groups]

    def step(self, share: float) -> bool:
        """Update the weights and clear their gradients. A gradient that is not finite changes nothing."""
        finite = bool(nn.utils.clip_grad_norm_(self.weights, 1.0).isfinite())
        for group, full_rate in self._groups:
            group["lr"] = full_rate * share
        for part in self._parts:
            if finite:
                part.step()
            part.zero_grad()
        return finite

    def state(self) -> dict[str, Tensor]:
        return {
            f"{number}.{index}.{name}": tensor
            for number, part in enumerate(self._parts)
            for index, tensors in part.state_dict()["state"].items()
            for name, tensor in tensors.items()
        }

    def restore(self, state: dict[str, Tensor]) -> None:
        saved: list[dict[str, Any]] = [part.state_dict() | {"state": {}} for part in self._parts]
        for key, tensor in state.items():
            number, index, name = key.split(".")
            saved[int(number)]["state"].setdefault(int(index), {})[name] = tensor
        for part, part_state in zip(self._parts, saved, strict=True):
            part.load_state_dict(part_state)
        groups = [group for part in self._parts for group in part.param_groups]  # Loading made new ones.
        self._groups = [
            (group, full_rate) for group, (_, full_rate) in zip(groups, self._groups, strict=True)
        ]


def _magnitude(weight: Tensor) -> float:
    """T5's weights are ten times the size of Marian's, so only a rate relative to them suits both."""
    return max(0.02, weight.detach().square().mean().sqrt().item())
