"""Every head of a network, and the tokens that it weighed at each step."""

import base64
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from dragoman.engines.directed import DirectedEngine
from dragoman.engines.request import Ids
from dragoman.models.frame import Frame
from dragoman.models.model import Model
from dragoman.networks.config import TransformerConfig

ALTERNATIVES = 5  # With the chosen token, what the page's card has room for.
MOST_WEIGHTS = 30_000_000  # Over all heads; a page of 40 MB.
_TOO_LARGE = "This is the alignment alone: the text is too long to show every head. Explain a shorter one."


@dataclass(frozen=True)
class Interior:
    """What lies behind the alignment, in the terms of the explorer's data."""

    attention: dict[str, dict[str, Any]] = field(default_factory=dict)
    choices: list[dict[str, Any]] = field(default_factory=list)
    """One for each target token, and one for the end."""
    notes: tuple[str, ...] = ()


def look_inside(model: Model, directed: DirectedEngine, source: Ids, target: Ids) -> Interior:
    if _weight_count(model, len(source), len(target) + 1) > MOST_WEIGHTS:
        return Interior(notes=(_TOO_LARGE,))
    frame = directed.frame
    [found] = directed.engine.inspect([source], [frame.target(target)], predicts=True)
    assert found.log_probabilities is not None
    steps = zip(frame.own_steps(found.log_probabilities), frame.decoder_outputs(target), strict=True)
    return Interior(
        {kind: _packed(_without_forced(kind, weights, frame)) for kind, weights in found.attention.items()},
        [_choice(np.exp(row), chosen, model.target.pieces) for row, chosen in steps],
    )


def _without_forced(kind: str, weights: np.ndarray, frame: Frame) -> np.ndarray:
    """The page shows one start. What a step takes from the forced token is counted as taken from that."""
    if kind == "encoder":
        return weights
    rows = frame.own_steps(weights, axis=-2)
    if kind == "cross":
        return rows
    start, rest = np.split(rows, [1 + len(frame.forced)], axis=-1)
    return np.concatenate([start.sum(-1, keepdims=True), rest], axis=-1)


def _weight_count(model: Model, source: int, target: int) -> int:
    network = model.config.network
    encoder = decoder = 1
    if isinstance(network, TransformerConfig):
        encoder, decoder = network.encoder_layers, network.decoder_layers
    return network.heads * (encoder * source * source + decoder * target * (target + source))


def _packed(weights: np.ndarray) -> dict[str, Any]:
    """One byte a weight. The square root spends them on the small weights, which most are."""
    levels = np.rint(np.sqrt(weights.clip(0, 1)) * 255).astype(np.uint8)
    return {"shape": list(weights.shape), "data": base64.b64encode(levels.tobytes()).decode()}


def _choice(probabilities: np.ndarray, chosen: int, pieces: list[str]) -> dict[str, Any]:
    best = np.argpartition(-probabilities, ALTERNATIVES)[: ALTERNATIVES + 1].tolist()
    others = sorted((token for token in best if token != chosen), key=lambda token: -probabilities[token])
    return {
        "probability": significant(probabilities[chosen]),
        "rank": int((probabilities > probabilities[chosen]).sum()) + 1,
        "alternatives": [
            {"piece": pieces[token], "probability": significant(probabilities[token])}
            for token in others[:ALTERNATIVES]
        ],
    }


def significant(probability: float) -> float:
    """Four significant digits: rounding to decimal places would make every unlikely token 0."""
    return float(f"{probability:.4g}")
