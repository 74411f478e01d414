"""One layer of a Transformer's encoder and one of its decoder. Shapes are as in network.py."""

from collections.abc import Callable
from functools import partial

from torch import Tensor, nn
from torch.nn import functional as F

from dragoman.networks.attention import KeysValues, MultiHeadAttention
from dragoman.networks.config import TransformerConfig
from dragoman.networks.dropout import Dropout

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": F.relu,
    "gelu": F.gelu,
    "gelu_tanh": partial(F.gelu, approximate="tanh"),
    "swish": F.silu,
}


def make_norm(config: TransformerConfig) -> nn.Module:
    return (nn.RMSNorm if config.norm == "rms" else nn.LayerNorm)(config.width, eps=config.norm_epsilon)


def make_attention(config: TransformerConfig) -> MultiHeadAttention:
    return MultiHeadAttention(
        config.width, config.heads, config.key_width, config.bias, config.scale_attention
    )


class Residual(nn.Module):
    """The wiring around a sublayer f.  Pre-norm: x + f(norm(x)).  Post-norm: norm(x + f(x))."""

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.pre_norm = config.norm_position == "pre"
        self.norm = make_norm(config)
        self.dropout = Dropout(config.dropout)

    def read(self, x: Tensor) -> Tensor:
        return self.norm(x) if self.pre_norm else x

    def add(self, x: Tensor, update: Tensor) -> Tensor:
        x = x + self.dropout(update)
        return x if self.pre_norm else self.norm(x)


class FeedForward(nn.Module):
    """FFN(x) = activation(x W_1) W_2, or when gated, (activation(x W_1) ⊙ x V) W_2"""

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.activation = ACTIVATIONS[config.activation]
        self.hidden = nn.Linear(config.width, config.feed_forward, config.bias)
        self.gated = nn.Linear(config.width, config.feed_forward, config.bias) if config.gated else None
        self.output = nn.Linear(config.feed_forward, config.width, config.bias)

    def forward(self, x: Tensor) -> Tensor:
        hidden = self.activation(self.hidden(x))
        return self.output(hidden * self.gated(x) if self.gated else hidden)


class EncoderLayer(nn.Module):
    """Each token reads the whole sentence, then is transformed on its own."""

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.self_attention, self.self_residual = make_attention(config), Residual(config)
        self.feed_forward, self.feed_residual = FeedForward(config), Residual(config)

    def forward(self, x: Tensor, bias: Tensor, shown: bool = True) -> tuple[Tensor, Tensor]:
        y = self.self_residual.read(x)
        y, weights = self.self_attention(y, self.self_attention.remember(y), bias, shown)
        x = self.self_residual.add(x, y)

        y = self.feed_forward(self.feed_residual.read(x))
        return self.feed_residual.add(x, y), weights


class DecoderLayer(nn.Module):
    """Each token reads the tokens before it, then the source, then is transformed on its own."""

    def __init__(self, config: TransformerConfig) -> None:
        super().__init__()
        self.self_attention, self.self_residual = make_attention(config), Residual(config)
        self.cross_attention, self.cross_residual = make_attention(config), Residual(config)
        self.feed_forward, self.feed_residual = FeedForward(config), Residual(config)

    def forward(
        self,
        x: Tensor,
        cache: KeysValues | None,
        bias: Tensor,
        source: KeysValues,
        source_bias: Tensor,
        shown: bool = True,
    ) -> tuple[Tensor, KeysValues, Tensor, Tensor]:
        y = self.self_residual.read(x)
        cache = self.self_attention.remember(y, cache)
        y, self_weights = self.self_attention(y, cache, bias, shown)
        x = self.self_residual.add(x, y)

        y, cross_weights = self.cross_attention(self.cross_residual.read(x), source, source_bias, shown)
        x = self.cross_residual.add(x, y)

        y = self.feed_forward(self.feed_residual.read(x))
        return self.feed_residual.add(x, y), cache, self_weights, cross_weights
