"""Which rule updates which weights, and how fast as the run goes on."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

from dragoman.networks.network import Network
from dragoman.networks.positions import RelativePositions
from dragoman.training.recipe.settings import TrainingSettings
from dragoman.training.step.lanes import Lanes
from dragoman.training.step.muon import muon_step

_DECAY_SHARE = 0.7  # A long, straight fall lets the noise of the steps die away before the run ends.
_POSITION_RATE = 4  # These numbers are added to scores as they are, so they have far to go.


def schedule(step: int, warmup_steps: int, progress: float) -> float:
    """The share of the full learning rate: up, flat, then down to zero at the end of the budget."""
    return min(1.0, (step + 1) / (warmup_steps + 1), (1 - progress) / _DECAY_SHARE)


@dataclass(frozen=True)
class _Learnt:
    """A tensor of weights, with what its rule remembers of its gradients."""

    name: str
    weight: Tensor
    rate: float
    decay: float
    by_muon: bool
    memory: dict[str, Tensor]


class Optimizer:
    """Muon for the matrices and AdamW for the rest."""

    def __init__(
        self, network: Network, settings: TrainingSettings, dtype: torch.dtype, lanes: Lanes
    ) -> None:
        self._settings, self._dtype, self._lanes = settings, dtype, lanes
        embeddings = {module.weight for module in network.modules() if isinstance(module, nn.Embedding)}
        linear = {module.weight for module in network.modules() if isinstance(module, nn.Linear)}
        for table in embeddings:
            table.requires_grad_(settings.embedding_rate > 0)
        factors = dict.fromkeys(embeddings, settings.embedding_rate)
        if settings.optimizer != "relative_adamw":
            positions = (module for module in network.modules() if isinstance(module, RelativePositions))
            factors |= {module.table: _POSITION_RATE for module in positions}
        self._learnt = [
            self._rule_for(name, weight, factors.get(weight, 1), weight in linear)
            for name, weight in network.named_parameters()
            if weight.requires_grad
        ]

    def step(self, share: float) -> bool:
        """Update the weights and clear their gradients. A gradient that is not finite changes nothing."""
        reached = [one for one in self._learnt if one.weight.grad is not None]
        norm = nn.utils.clip_grad_norm_([one.weight for one in reached], 1.0)
        if finite := bool(norm.isfinite()):
            count = self._lanes.count
            reached.sort(key=lambda one: one.weight.numel())
            list(self._lanes.map(lambda lane: self._update(reached[lane::count], share), range(count)))
        for one in reached:
            one.weight.grad = None
        return finite

    @torch.no_grad()
    def _update(self, learnt: list[_Learnt], share: float) -> None:
        reached = [(one, one.weight.grad) for one in learnt if one.weight.grad is not None]
        matrices = [
            (one.weight, gradient, one.memory["momentum"]) for one, gradient in reached if one.by_muon
        ]
        muon_step(matrices, share * self._settings.learning_rate, self._settings, self._dtype)
        for one, gradient in reached:
            if not one.by_muon:
                _adamw_step(one, gradient, share)

    def state(self) -> dict[str, Tensor]:
        return {f"{one.name}.{kind}": tensor for one in self._learnt for kind, tensor in one.memory.items()}

    def restore(self, state: dict[str, Tensor]) -> None:
        for name, tensor in self.state().items():
            tensor.copy_(state[name])

    def _rule_for(self, name: str, weight: Tensor, factor: float, is_linear: bool) -> _Learnt:
        settings = self._settings
        by_muon = settings.optimizer == "muon" and is_linear and min(weight.shape) > 1
        rate = settings.learning_rate * factor
        if settings.optimizer == "relative_adamw":
            rate *= _magnitude(weight)
        memory = {"momentum": torch.zeros_like(weight)}
        if not by_muon:
            memory |= {"square": torch.zeros_like(weight), "steps": weight.new_zeros(())}
        return _Learnt(name, weight, rate, settings.weight_decay * is_linear, by_muon, memory)


def _adamw_step(one: _Learnt, gradient: Tensor, share: float) -> None:
    """By the function, since PyTorch's optimiser classes import its compiler, which takes seconds."""
    momentum, square, steps = ([one.memory[kind]] for kind in ("momentum", "square", "steps"))
    adamw(
        [one.weight],
        [gradient.contiguous()],
        momentum,
        square,
        [],
        steps,
        lr=one.rate * share,
        weight_decay=one.decay,
        beta1=0.9,
        beta2=0.98,
        eps=1e-8,
        fused=True,
        amsgrad=False,
        maximize=False,
    )


def _magnitude(weight: Tensor) -> float:
    """T5's weights are ten times the size of Marian's, so only a rate relative to them suits both."""
    return max(0.02, weight.detach().square().mean().sqrt().item())
