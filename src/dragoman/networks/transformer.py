"""The Transformer (Vaswani et al. 2017). Marian, M2M-100 and T5 are configurations of it.

Shapes are as in network.py.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from dragoman.networks.attention import KeysValues, MultiHeadAttention, causal_bias, padding_bias
from dragoman.networks.cache import GAINS_NOTHING_ON, AllocatedCache
from dragoman.networks.config import TransformerConfig
from dragoman.networks.dropout import Dropout
from dragoman.networks.layers import DecoderLayer, EncoderLayer, FeedForward, make_norm
from dragoman.networks.network import Attention, Network
from dragoman.networks.positions import make_positions


class Memory(NamedTuple):
    layers: tuple[KeysValues, ...]  # The source, as each decoder layer sees it.
    bias: Tensor
    attention: Tensor | None


class State(NamedTuple):
    caches: tuple[KeysValues | None, ...]  # The target so far, as each decoder layer saw it.
    length: int


class Transformer(Network):
    aligning_step = "input"
    start: Tensor | None

    def __init__(self, config: TransformerConfig, source_size: int, target_size: int) -> None:
        super().__init__()
        self.config = config
        width, pre_norm = config.width, config.norm_position == "pre"
        self.target_embedding = nn.Embedding(target_size, width)
        self.source_embedding = None if config.share_embeddings else nn.Embedding(source_size, width)
        self.output_embedding = None if config.tie_output else nn.Embedding(target_size, width)
        self.output_bias = nn.Parameter(torch.zeros(target_size)) if config.output_bias else None
        self.register_buffer("start", torch.zeros(width) if config.fixed_start else None)
        self.dropout = Dropout(config.dropout)

        self.encoder_positions = make_positions(config, two_sided=True)
        self.encoder = nn.ModuleList(EncoderLayer(config) for _ in range(config.encoder_layers))
        self.encoder_norm = make_norm(config) if pre_norm else nn.Identity()

        self.decoder_positions = make_positions(config, two_sided=False)
        self.decoder = nn.ModuleList(DecoderLayer(config) for _ in range(config.decoder_layers))
        self.decoder_norm = make_norm(config) if pre_norm else nn.Identity()
        self.apply(self._initialise)

    def encode(self, source: Tensor, mask: Tensor, attention: bool = False) -> tuple[Memory, State]:
        x = self._scaled((self.source_embedding or self.target_embedding)(source))
        x, bias = self.encoder_positions(x, padding_bias(mask), 0)
        x = self.dropout(x)
        weights = []
        for layer in self.encoder:
            x, layer_weights = layer(x, bias, attention)
            if attention:
                weights.append(layer_weights)
        x = self.encoder_norm(x)
        seen = tuple(layer.cross_attention.remember(x) for layer in self.decoder)  # type: ignore[union-attr, operator]
        memory = Memory(seen, padding_bias(mask), torch.stack(weights, 1) if attention else None)
        return memory, State((None,) * len(self.decoder), 0)

    def decode(
        self, tokens: Tensor, memory: Memory, state: State, attention: bool = False
    ) -> tuple[Tensor, State, Attention]:
        past, new = state.length, tokens.size(1)
        x = self.target_embedding(tokens)
        if self.start is not None and past == 0:
            x = torch.cat([self.start.expand(len(x), 1, -1), x[:, 1:]], 1)
        x, bias = self.decoder_positions(self._scaled(x), causal_bias(past, new, x.device), past)
        x = self.dropout(x)
        caches, weights = [], []
        for layer, cache, source in zip(self.decoder, state.caches, memory.layers, strict=True):
            x, cache, *layer_weights = layer(x, cache, bias, source, memory.bias, attention)
            caches.append(cache)
            if attention:
                weights.append(layer_weights)
        x = self.decoder_norm(x)
        if self.config.scale_output:
            x = x * self.config.width**-0.5
        return x, State(tuple(caches), past + new), _gathered(memory, weights) if attention else {}

    def output_layer(self) -> tuple[Tensor, Tensor | None]:
        return (self.output_embedding or self.target_embedding).weight, self.output_bias

    def with_room(self, memory: Memory, state: State, rows: int, tokens: int) -> State:
        if memory.bias.device.type in GAINS_NOTHING_ON:
            return state
        return State(tuple(AllocatedCache.empty(seen, rows, tokens) for seen in memory.layers), 0)

    def _scaled(self, embeddings: Tensor) -> Tensor:
        return embeddings * self.config.width**0.5 if self.config.scale_embeddings else embeddings

    def _initialise(self, module: nn.Module) -> None:
        if isinstance(module, nn.Embedding):
            nn.init.normal_(module.weight, std=0.5 * self.config.width**-0.5)
        elif isinstance(module, MultiHeadAttention | FeedForward):
            nn.init.zeros_(module.output.weight)  # Every layer starts as the identity.


def _gathered(memory: Memory, weights: list[list[Tensor]]) -> Attention:
    own, cross = (torch.stack(kind, 1) for kind in zip(*weights, strict=True))
    found = {"encoder": memory.attention, "decoder": own, "cross": cross}
    return {kind: tensor for kind, tensor in found.items() if tensor is not None}
