"""Choosing the settings that the user did not give, from the data, the budget and the machine.

docs/training.md states each rule. The numbers were found by short runs, scored on validation sets.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from dragoman.errors import Advice, DragomanError
from dragoman.models.model import Model
from dragoman.networks.config import NetworkConfig, RecurrentConfig, TransformerConfig
from dragoman.training.recipe.budget import Budget
from dragoman.training.recipe.presets import PRESETS, parameters_used
from dragoman.training.recipe.settings import Overrides, Recipe, TrainingSettings, VocabularySettings
from dragoman.training.recipe.staging import Staging, Supply, staging

_OPERATIONS_PER_PARAMETER = 6  # For one token: a product and a sum, once forward and twice backward.
# A network that would see fewer tokens than this for each parameter is beaten by the next smaller one.
_TOKENS_PER_PARAMETER = {"small": 0.55, "medium": 3, "large": 3}
# Back-translation starts once the pairs are learnt, and needs most of the run. Past `small`, that asks more.
_BACK_TRANSLATING_TOKENS_PER_PARAMETER = {"small": 0.55, "medium": 15, "large": 15}
_RECURRENT_SPEED = 0.6  # Its products are small, with one token of each sentence at a time.
_DROPOUT_PER_DOUBLING, _MOST_DROPOUT = 0.06, 0.35
_RATES = {"transformer": 0.005, "bahdanau": 0.0025, "seq2seq": 0.0025}
_REFERENCE_WIDTH = 256  # The learning rates were tuned at this width. Wider networks need lower ones.
# A rare token that is seldom drawn is seldom corrected where it is wrong, so a run ends by scoring them all.
_SAMPLED_UNTIL = 0.85
_COMPILING_COUNTS_BELOW = 4000  # In tokens. Beside a larger batch's products, it is a few per cent.
_USUAL_BATCH, _USUAL_ADAPTATION_BATCH = 1500, 300  # For turning steps into tokens before a batch is chosen.

_AUGMENTING_NEEDS_PAIRS = 20_000  # From fewer, a model learns to babble stand-ins rather than to copy them.
_VARIETY_NEEDS_TOKENS = 3_000_000  # A shorter run needs all its time for plain sentences.

_RECUT_FROM_EPOCHS = 8  # Text that is seen so often is worth cutting in other ways.
_SCARCE_FROM_EPOCHS, _SCARCE_TOKENS = 4, 5_000_000
# Past this, more time only memorises. A very small corpus still needs some thousands of steps.
_MOST_EPOCHS, _LEAST_TOKENS = 60, 2_000_000

_ADAPTATION_EPOCHS = 12  # More would only memorise a small corpus.
_NEW_LANGUAGE_SHARE = 0.05  # A few new letters, such as œ, must not bring on the large steps.
_LARGE_TABLE = 8_000_000  # Embeddings past this size cost much of a step, and know their words already.
_TABLE_SETTINGS = {"embedding_rate", "candidates"}  # A user who sets one of these means the whole table.


class Augmentation(NamedTuple):
    """The settings that must be known before the text is encoded."""

    copy_share: float
    typing_share: float
    fragment_share: float
    keeps_originals: bool
    """Scarce pairs are too dear to be replaced by their variants."""

    def settings(self) -> dict[str, float]:
        return {name: value for name, value in self._asdict().items() if name.endswith("_share")}


def starts_over(network: NetworkConfig, new_share: float) -> bool:
    """Whether an initial model is to learn a new script with the large steps of a new network.

    Those were tuned on Dragoman's own kind of network, and would wreck the larger public ones.
    """
    is_public = isinstance(network, TransformerConfig) and (
        network.width > _REFERENCE_WIDTH or (network.norm_position, network.norm) != ("pre", "layer")
    )
    return new_share > _NEW_LANGUAGE_SHARE and not is_public


def dropout_for(epochs: float, width: int) -> float:
    """Text that is seen once cannot be memorised, and a narrow network has few units to spare."""
    if epochs <= 2:
        return 0
    rate = min(_MOST_DROPOUT, _DROPOUT_PER_DOUBLING * math.log2(epochs / 1.5))
    return rate * math.sqrt(min(1, width / _REFERENCE_WIDTH))


def candidates_for(vocabulary: int) -> int:
    """How many tokens a step from scratch draws to score."""
    return min(vocabulary, max(700, vocabulary // 10))


@dataclass(frozen=True)
class RecipeChooser:
    arch: str
    preset: str | None
    budget: Budget
    overrides: Overrides
    operations_per_second: float = 1e11
    """What training is expected to sustain. Only a budget of time consults it."""
    overhead: float = 0
    """What a token costs apart from the products, in parameters."""
    compiles_kernels: bool = False
    """Whether each new shape of batch costs time, as it does in bf16 on a CPU."""

    def check(self, initial: NetworkConfig | None) -> None:
        """Try the user's values on a stand-in corpus, so that a bad one is refused before any work."""
        self.overrides.check_keys(self.arch)
        if self.arch == "seq2seq" and self.overrides.section("training").get("alignment_weight"):
            raise DragomanError(
                "training.alignment_weight is for networks with attention, and seq2seq has none."
            )
        if initial is None:
            self.from_scratch(self.network(self.preset or self._fitting_presets()[0]), 1000, Supply(1000))
            self.vocabulary_size(self.preset or "tiny", 1000)
            return
        fixed = [
            key
            for key in self.overrides.values
            if key.startswith(("network.", "vocabulary.")) and key != "network.dropout"
        ]
        if fixed or self.preset:
            raise DragomanError(
                Advice(
                    "{} cannot be set with {init}, whose model fixes it.",
                    fixed[0] if fixed else Advice.option("preset"),
                )
            )
        self.adaptation(initial, 1000, Supply(1000), new_share=0)

    def choose_preset(self, corpus_tokens: float, back_translates: bool = False) -> str:
        """The largest that the corpus can feed and that the time, if limited, can train."""
        if self.preset:
            return self.preset
        smallest, *larger = self._fitting_presets()
        needs = _BACK_TRANSLATING_TOKENS_PER_PARAMETER if back_translates else _TOKENS_PER_PARAMETER
        for name in reversed(larger):
            network, scored = self.network(name), candidates_for(self.vocabulary_size(name, corpus_tokens))
            enough = needs[name] * parameters_used(network, scored)
            if (
                corpus_tokens >= PRESETS[name].least_tokens
                and self._tokens_in_time(network, scored) >= enough
            ):
                return name
        return smallest

    def vocabulary_size(self, preset: str, corpus_tokens: float) -> int:
        """A text's distinct words grow about as the square root of its length (Heaps' law)."""
        size = min(PRESETS[preset].vocabulary, max(500, round(17 * math.sqrt(corpus_tokens), -2)))
        return self.overrides.apply("vocabulary", VocabularySettings, size=size).size

    def vocabulary_sample_tokens(self, size: int) -> float:
        """Enough that the rarest piece is seen many times, and little enough for a short budget."""
        affordable = max(50_000, 5000 * (self.budget.seconds or math.inf))
        return min(max(1_000_000, 125 * size), affordable)

    def network(self, preset: str) -> NetworkConfig:
        if self.arch == "transformer":
            return self.overrides.apply("network", TransformerConfig, **PRESETS[preset].transformer)
        return self.overrides.apply("network", RecurrentConfig, arch=self.arch, **PRESETS[preset].recurrent)

    def affordable_tokens(self, preset: str | None, initial: Model | None) -> float:
        """The target tokens that there is time for. Endless, unless the budget is one of time."""
        if initial:
            scored = self.overrides.apply("training", TrainingSettings).candidates or len(initial.target)
            return self._tokens_in_time(initial.config.network, scored)
        vocabulary = self.vocabulary_size(str(preset), corpus_tokens=1e12)
        return self._tokens_in_time(self.network(str(preset)), candidates_for(vocabulary))

    def expected_tokens(self, preset: str | None, initial: Model | None, epoch_tokens: float) -> float:
        """The target tokens that the run will see, whatever the budget's unit."""
        if self.budget.seconds:
            return self.affordable_tokens(preset, initial)
        return self._tokens_in_count(epoch_tokens, _USUAL_ADAPTATION_BATCH if initial else _USUAL_BATCH)

    def augmentation(
        self, pairs: int, tokens_seen: float, epoch_tokens: float, adapting: bool
    ) -> Augmentation:
        """A model that is adapted has learnt these things already."""
        copies = pairs >= _AUGMENTING_NEEDS_PAIRS and not adapting
        varies = copies and tokens_seen >= _VARIETY_NEEDS_TOKENS
        is_scarce = tokens_seen >= _SCARCE_FROM_EPOCHS * epoch_tokens
        share = 0.1 if is_scarce else 0.2
        settings = self.overrides.apply(
            "training",
            TrainingSettings,
            copy_share=0.2 if copies else 0,
            typing_share=share if varies else 0,
            fragment_share=0.04 if varies else 0,
        )
        return Augmentation(settings.copy_share, settings.typing_share, settings.fragment_share, is_scarce)

    def from_scratch(self, shape: NetworkConfig, vocabulary: int, supply: Supply) -> Recipe:
        tokens = self._tokens_seen(shape, candidates_for(vocabulary), supply.epoch, _USUAL_BATCH)
        most_epochs = max(_MOST_EPOCHS, round(_LEAST_TOKENS / supply.epoch)) if self.budget.seconds else None
        tokens = min(tokens, (most_epochs or math.inf) * (supply.epoch + supply.unpaired))
        if self.budget.seconds:  # Writing a token costs about as much as learning from it.
            tokens /= 2 - self._staging(tokens, supply).parallel_share
        stages = self._staging(tokens, supply)
        epochs = tokens * stages.parallel_share / supply.epoch
        # A longer run gains from both larger batches and more steps, so each grows as the square root.
        batch = round(min(max(1.3 * math.sqrt(tokens), 500), 25_000), -2)
        dropout = round(dropout_for(epochs * stages.parallel_share, shape.width), 2)  # Fresh text dilutes.
        # With the norm after each sublayer, the first gradients are large, so such a network starts slowly.
        post_norm = isinstance(shape, TransformerConfig) and shape.norm_position == "post"
        rate, warmup = (0.001, 400) if post_norm else (_RATES[shape.arch], 20)
        is_frozen = self.overrides.section("training").get("new_pieces_only")
        training = self.overrides.apply(
            "training",
            TrainingSettings,
            learning_rate=round(rate * math.sqrt(_REFERENCE_WIDTH / shape.width), 5),
            warmup_steps=math.ceil(min(warmup, tokens / batch / 10)),
            embedding_rate=2,  # A row learns only from the batches that hold its token.
            block_rows=max(32, int(batch) // 25),  # Keeps Muon at about a tenth of a step.
            batch_tokens=batch,
            batches_alike=3 if self.compiles_kernels and batch <= _COMPILING_COUNTS_BELOW else 1,
            candidates=0 if is_frozen else candidates_for(vocabulary),
            sampled_until=_SAMPLED_UNTIL,
            subword_dropout=0.05 if epochs >= _RECUT_FROM_EPOCHS and tokens >= _VARIETY_NEEDS_TOKENS else 0,
            alignment_weight=self._alignment_weight(supply),
            alignment_tokens=math.ceil(min(0.2 * tokens, 1_500_000)),
            max_epochs=most_epochs,
            **stages._asdict(),
        )
        return Recipe(network=self._with_dropout(shape, dropout), training=training)

    def adaptation(self, network: NetworkConfig, vocabulary: int, supply: Supply, new_share: float) -> Recipe:
        """Gentle steps and few passes, so that a small corpus does not wipe out what the model knows.

        `new_share` is the share of tokens that are pieces added to the vocabulary.
        """
        epoch_tokens = supply.epoch
        new_language = new_share > _NEW_LANGUAGE_SHARE
        is_large = not new_language and vocabulary * network.width >= _LARGE_TABLE
        tokens = self._tokens_seen(network, vocabulary, epoch_tokens, _USUAL_ADAPTATION_BATCH)
        limited = bool(self.budget.seconds) and not new_language
        if limited:
            tokens = min(tokens, _ADAPTATION_EPOCHS * epoch_tokens)
        rate, embedding_rate = (0.01, 5) if new_language else (0.003, 1)
        training = self.overrides.apply(
            "training",
            TrainingSettings,
            optimizer="relative_adamw",
            learning_rate=rate * min(1, _REFERENCE_WIDTH / network.width),
            warmup_steps=5,
            weight_decay=0,  # It would pull the weights toward zero, and away from what they know.
            batch_tokens=round(min(max(math.sqrt(tokens), 300), 8000), -2),
            max_epochs=_ADAPTATION_EPOCHS if limited else None,
            embedding_rate=embedding_rate,
            new_pieces_only=is_large and not self.overrides.section("training").keys() & _TABLE_SETTINGS,
            **self._staging(tokens, supply)._asdict(),
        )
        dropout = 0.1 if tokens > 2 * epoch_tokens else 0.0
        return Recipe(network=self._with_dropout(network, dropout), training=training)

    def tokens_seen(self, recipe: Recipe, vocabulary: int, epoch_tokens: int) -> float:
        scored = recipe.training.candidates or vocabulary
        return self._tokens_seen(recipe.network, scored, epoch_tokens, recipe.training.batch_tokens)

    def _alignment_weight(self, supply: Supply) -> float:
        """In little text, counting finds the words' links better than a network does."""
        if self.arch == "transformer" and supply.epoch < _SCARCE_TOKENS:
            return 0.5
        return 0 if self.arch == "seq2seq" else 0.15

    def _staging(self, tokens: float, supply: Supply) -> Staging:
        """A user who says when back-translation starts gets it, however short the budget."""
        chosen = self.overrides.apply("training", TrainingSettings, **staging(tokens, supply)._asdict())
        return Staging(
            chosen.unpaired_from if supply.unpaired else 1, chosen.unpaired_share, chosen.last_stage
        )

    def _with_dropout(self, network: NetworkConfig, dropout: float) -> NetworkConfig:
        return self.overrides.apply("network", type(network), **network.model_dump() | {"dropout": dropout})

    def _tokens_seen(self, network: NetworkConfig, scored: int, epoch_tokens: int, batch: int) -> float:
        if self.budget.seconds:
            return self._tokens_in_time(network, scored)
        return self._tokens_in_count(epoch_tokens, batch)

    def _tokens_in_time(self, network: NetworkConfig, scored: int) -> float:
        speed = self.operations_per_second * (1 if network.arch == "transformer" else _RECURRENT_SPEED)
        operations = _OPERATIONS_PER_PARAMETER * (parameters_used(network, scored) + self.overhead)
        return (self.budget.seconds or math.inf) * speed / operations

    def _tokens_in_count(self, epoch_tokens: float, batch: int) -> float:
        if self.budget.unit == "epochs":
            return self.budget.amount * epoch_tokens
        settings = self.overrides.apply("training", TrainingSettings, batch_tokens=batch)
        return self.budget.amount * settings.batch_tokens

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
