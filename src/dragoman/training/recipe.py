"""Choosing the settings that the user did not give, from the data, the budget and the machine.

docs/training.md states each rule.
"""

import math
from dataclasses import dataclass
from typing import Any

from dragoman.errors import DragomanError
from dragoman.networks.config import NetworkConfig, RecurrentConfig, TransformerConfig
from dragoman.training.budget import Budget
from dragoman.training.presets import PRESETS, weights_used
from dragoman.training.settings import Overrides, Recipe, TrainingSettings, VocabularySettings

_TOKENS_PER_WEIGHT = 0.55  # With fewer in the time given, the next smaller network does better.
_RECURRENT_SPEED = 0.6  # Its products are small, with one token of each sentence at a time.
_DROPOUT_BY_EPOCHS = ((2, 0.0), (6, 0.1), (12, 0.2), (30, 0.3), (math.inf, 0.4))
_COPYING_NEEDS_PAIRS = 20_000  # From fewer, a model learns to babble stand-ins rather than to copy them.
_ADAPTATION_EPOCHS = 12
_NEW_LANGUAGE_SHARE = 0.05  # A few new letters, such as œ, must not bring on the large steps.
_LARGE_TABLE = 8_000_000  # Embeddings past this size cost much of a step, and know their words already.


def candidates_for(vocabulary: int) -> int:
    """How many tokens a step from scratch draws to score."""
    return min(vocabulary, max(700, vocabulary // 10))


@dataclass(frozen=True)
class Planner:
    arch: str
    preset: str | None
    budget: Budget
    overrides: Overrides
    operations_per_second: float = 1e11
    """What training is expected to sustain. Only a budget of time consults it."""

    def check(self, initial: NetworkConfig | None) -> None:
        """Try the user's values on a stand-in corpus, so that a bad one is refused before any work."""
        self.overrides.check_keys(self.arch)
        if self.arch == "seq2seq" and self.overrides.section("training").get("alignment_weight"):
            raise DragomanError(
                "training.alignment_weight is for networks with attention, and seq2seq has none."
            )
        if initial is None:
            self.from_scratch(self.preset or self._fitting_presets()[0], 1000, 1000, 1000)
            self.vocabulary_size(self.preset or "tiny", 1000)
            return
        fixed = [
            key
            for key in self.overrides.values
            if not key.startswith("training.") and key != "network.dropout"
        ]
        if fixed or self.preset:
            raise DragomanError(
                f"{fixed[0] if fixed else '--preset'} cannot be set with --init, whose model fixes it."
            )
        self.adaptation(initial, 1000, 1000, 1000, new_share=0)

    def choose_preset(self, corpus_tokens: float) -> str:
        """The largest that the corpus can feed and that the time, if limited, can train."""
        if self.preset:
            return self.preset
        smallest, *larger = self._fitting_presets()
        for name in reversed(larger):
            network, scored = self.network(name), candidates_for(self.vocabulary_size(name, corpus_tokens))
            enough = _TOKENS_PER_WEIGHT * weights_used(network, scored)
            if corpus_tokens >= PRESETS[name].least_tokens and self.tokens_in_time(network, scored) >= enough:
                return name
        return smallest

    def vocabulary_size(self, preset: str, corpus_tokens: float) -> int:
        size = min(PRESETS[preset].vocabulary, max(500, round(12 * math.sqrt(corpus_tokens), -2)))
        return self.overrides.apply("vocabulary", VocabularySettings, size=size).size

    def network(self, preset: str, **chosen: Any) -> NetworkConfig:
        if self.arch == "transformer":
            return self.overrides.apply("network", TransformerConfig, **PRESETS[preset].transformer, **chosen)
        return self.overrides.apply(
            "network", RecurrentConfig, arch=self.arch, **PRESETS[preset].recurrent, **chosen
        )

    def tokens_in_time(self, network: NetworkConfig, vocabulary: int) -> float:
        speed = self.operations_per_second * (1 if network.arch == "transformer" else _RECURRENT_SPEED)
        return (self.budget.seconds or math.inf) * speed / (6 * weights_used(network, vocabulary))

    def copy_share(self, pairs: int, adapting: bool) -> float:
        share = 0.2 if pairs >= _COPYING_NEEDS_PAIRS and not adapting else 0
        return self.overrides.apply("training", TrainingSettings, copy_share=share).copy_share

    def from_scratch(self, preset: str, vocabulary: int, pairs: int, corpus_tokens: int) -> Recipe:
        shape = self.network(preset)
        tokens = self._tokens_seen(shape, candidates_for(vocabulary), corpus_tokens, batch=1500)
        batch = round(min(max(1.3 * math.sqrt(tokens), 500), 25_000), -2)
        dropout = next(rate for epochs, rate in _DROPOUT_BY_EPOCHS if tokens / corpus_tokens <= epochs)
        post_norm = isinstance(shape, TransformerConfig) and shape.norm_position == "post"
        training = self.overrides.apply(
            "training",
            TrainingSettings,
            learning_rate=round((0.001 if post_norm else 0.005) * math.sqrt(256 / shape.width), 5),
            warmup_steps=math.ceil(min(400 if post_norm else 20, tokens / batch / 10)),
            embedding_rate=2,
            block_rows=max(32, int(batch) // 25),
            batch_tokens=batch,
            candidates=candidates_for(vocabulary),
            copy_share=self.copy_share(pairs, adapting=False),
            alignment_weight=0 if self.arch == "seq2seq" else 0.15,
            alignment_tokens=math.ceil(min(0.2 * tokens, 1_500_000)),
        )
        return Recipe(network=self.network(preset, dropout=dropout), training=training)

    def adaptation(
        self, network: NetworkConfig, vocabulary: int, pairs: int, corpus_tokens: int, new_share: float
    ) -> Recipe:
        """Gentle steps and few passes, so that a small corpus does not wipe out what the model knows.

        `new_share` is the share of tokens that are pieces added to the vocabulary.
        """
        new_language = new_share > _NEW_LANGUAGE_SHARE
        frozen = not new_share and vocabulary * network.width >= _LARGE_TABLE
        tokens = self._tokens_seen(network, vocabulary, corpus_tokens, batch=300)
        limited = bool(self.budget.seconds) and not new_language
        if limited:
            tokens = min(tokens, _ADAPTATION_EPOCHS * corpus_tokens)
        training = self.overrides.apply(
            "training",
            TrainingSettings,
            optimizer="relative_adamw",
            learning_rate=(0.01 if new_language else 0.003) * min(1, 256 / network.width),
            warmup_steps=5,
            weight_decay=0,
            batch_tokens=round(min(max(math.sqrt(tokens), 300), 8000), -2),
            max_epochs=_ADAPTATION_EPOCHS if limited else None,
            copy_share=self.copy_share(pairs, adapting=True),
            embedding_rate=5 if new_language else 0 if frozen else 1,
        )
        shape = network.model_dump() | {"dropout": 0.1 if tokens > 2 * corpus_tokens else 0.0}
        return Recipe(network=self.overrides.apply("network", type(network), **shape), training=training)

    def tokens_seen(self, recipe: Recipe, vocabulary: int, corpus_tokens: int) -> float:
        scored = recipe.training.candidates or vocabulary
        return self._tokens_seen(recipe.network, scored, corpus_tokens, recipe.training.batch_tokens)

    def _tokens_seen(self, network: NetworkConfig, vocabulary: int, corpus_tokens: int, batch: int) -> float:
        if self.budget.unit == "epochs":
            return self.budget.amount * corpus_tokens
        if self.budget.unit == "steps":
            return (
                self.budget.amount
                * self.overrides.apply("training", TrainingSettings, batch_tokens=batch).batch_tokens
            )
        return self.tokens_in_time(network, vocabulary)

    def _fitting_presets(self) -> list[str]:
        """Those that the user's own values fit: six heads divide a width of 192, and not one of 256."""
        fitting, refusals = [], []
        for name in list(PRESETS)[:-1]:
            try:
                self.network(name)
                fitting.append(name)
            except DragomanError as refusal:
                refusals.append(refusal)
        if not fitting:
            raise refusals[0]
        return fitting
