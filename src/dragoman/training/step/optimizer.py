"""Which rule updates which weights, and how fast as the run goes on."""

from collections import defaultdict
from typing import cast

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

from dragoman.networks.network import Network
from dragoman.networks.positions import RelativePositions
from dragoman.training.recipe.settings import TrainingSettings
from dragoman.training.step.lanes import Lanes
from dragoman.training.step.muon import Muon
from dragoman.training.step.new_pieces import NewPieces

_DECAY_SHARE = 0.7  # A long, straight fall lets the noise of the steps die away before the run ends.
_POSITION_RATE = 4  # These numbers are added to scores as they are, so they have far to go.


def schedule(step: int, warmup_steps: int, progress: float) -> float:
    """The share of the full learning rate: up, flat, then down to zero at the end of the budget."""
    return min(1.0, (step + 1) / (warmup_steps + 1), (1 - progress) / _DECAY_SHARE)


class Optimizer:
    """Muon for the matrices and AdamW for the rest."""

    def __init__(
        self,
        network: Network,
        settings: TrainingSettings,
        dtype: torch.dtype,
        lanes: Lanes,
        new: NewPieces | None = None,
    ) -> None:
        embeddings = {module.weight for module in network.modules() if isinstance(module, nn.Embedding)}
        linear = {module.weight for module in network.modules() if isinstance(module, nn.Linear)}
        named = list(network.named_parameters())
        if new:
            embeddings, named = set(new.parameters()), [*named, *new.named_parameters()]
        for table in embeddings:
            table.requires_grad_(settings.embedding_rate > 0)
        self._names: dict[Tensor, str] = {weight: name for name, weight in named if weight.requires_grad}
        factors: dict[Tensor, float] = dict.fromkeys(self._names, 1.0) | dict.fromkeys(
            embeddings, settings.embedding_rate
        )
        if settings.optimizer == "relative_adamw":
            factors = {weight: factor * _magnitude(weight) for weight, factor in factors.items()}
        else:
            positions = (module for module in network.modules() if isinstance(module, RelativePositions))
            factors |= {module.table: _POSITION_RATE for module in positions}

        matrices: list[Tensor] = []
        alike: dict[tuple[float, float], list[Tensor]] = defaultdict(list)
        for weight in self._names:
            if settings.optimizer == "muon" and weight in linear and min(weight.shape) > 1:
                matrices.append(weight)
            else:
                alike[factors[weight], settings.weight_decay * (weight in linear)].append(weight)
        self._rate, self._lanes = settings.learning_rate, lanes
        self._rules: list[AdamW | Muon] = [AdamW(weights, *rates) for rates, weights in alike.items()]
        self._rules += [Muon(matrices[lane :: lanes.count], settings, dtype) for lane in range(lanes.count)]

    @torch.no_grad()
    def step(self, share: float) -> Tensor:
        """Update the weights and clear their gradients. If one is not finite: False, and no change."""
        for weight in self._names:
            weight.grad = torch.zeros_like(weight) if weight.grad is None else weight.grad.contiguous()
        norm = nn.utils.get_total_norm([cast(Tensor, weight.grad) for weight in self._names])
        divisor, taken = norm.clamp(min=1), norm.isfinite().float()  # No gradient is longer than 1.
        list(self._lanes.map(lambda rule: rule.step(share * self._rate, divisor, taken), self._rules))
        for weight in self._names:
            weight.grad = None
        return taken.bool()

    def state(self) -> dict[str, Tensor]:
        return {
            f"{self._names[weight]}.{kind}": tensor
            for rule in self._rules
            for kind, tensors in rule.memory().items()
            for weight, tensor in tensors.items()
        }

    def restore(self, state: dict[str, Tensor]) -> None:
        for name, tensor in self.state().items():
            tensor.copy_(state[name])


class AdamW:
    """PyTorch's fused function, since its optimiser classes import its compiler, which takes seconds."""

    def __init__(self, weights: list[Tensor], factor: float, decay: float) -> None:
        self._weights, self._factor, self._decay = weights, factor, decay
        self._memory = {
            "momentum": {weight: torch.zeros_like(weight) for weight in weights},
            "square": {weight: torch.zeros_like(weight) for weight in weights},
            "steps": {weight: weight.new_zeros(()) for weight in weights},
        }

    def memory(self) -> dict[str, dict[Tensor, Tensor]]:
        return self._memory

    @torch.no_grad()
    def step(self, rate: float, divisor: Tensor, taken: Tensor) -> None:
        momenta, squares, steps = (list(tensors.values()) for tensors in self._memory.values())
        adamw(
            self._weights,
            [cast(Tensor, weight.grad) for weight in self._weights],
            momenta,
            squares,
            [],
            steps,
            lr=rate * self._factor,
            weight_decay=self._decay,
            beta1=0.9,
            beta2=0.98,
            eps=1e-8,
            fused=True,
            grad_scale=divisor,
            found_inf=1 - taken,
            amsgrad=False,
            maximize=False,
        )


def _magnitude(weight: Tensor) -> float:
    """T5's weights are ten times the size of Marian's, so only a rate relative to them suits both."""
    return max(0.02, weight.detach().square().mean().sqrt().item())
