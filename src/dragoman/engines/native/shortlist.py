"""Sparing most of the output layer, for any model and language, with no list of words.

A decoder's features vary mostly in a few directions. A summary of a quarter of their width gives a good
estimate of every logit, at a quarter of the cost. Only the few hundred tokens with the highest estimates,
and those that the sentence names, then get their exact logits (after SVD-softmax; Shim et al. 2017).
The estimates of the others still count in the softmax's sum.

The summary is fitted to the features that the model has while it translates random tokens. It is used only
if it then finds the best token of other such features.
"""

from random import Random

import numpy as np
from threadpoolctl import threadpool_limits

from dragoman.engines.engine import Engine
from dragoman.engines.native.kernels.inputs import Rounded
from dragoman.engines.native.kernels.products import Linear
from dragoman.engines.native.packing import PackedWeights, in_blocks, named, output_scale
from dragoman.engines.native.rounding import parts_of, rounded_for_lookup
from dragoman.engines.native.store import Arrays
from dragoman.engines.request import Phrase, Request, Search
from dragoman.models.model import Model, filled_in

_LEAST_RANK = 128
_LEAST_SAVING = 4_000_000  # Products for each token. Below this, finding the shortlist costs as much.
_SENTENCES, _TOKENS = 240, 14
_HELD_OUT = 1 / 6
_LISTED, _LEAST_RECALL = 256, 0.99
_SHRINKAGE = 0.1  # Real text will also vary in ways that the sample does not.


def with_shortlist(
    weights: PackedWeights, table: np.ndarray, bias: np.ndarray, model: Model, engine: Engine
) -> Arrays:
    """The arrays of `weights`, changed if a shortlist serves. `table` and `bias` are their output layer."""
    arrays, processor = weights.arrays, weights.processor
    rank = max(_LEAST_RANK, in_blocks(table.shape[1] // 4))
    if len(table) * (table.shape[1] - rank) < _LEAST_SAVING:
        return arrays
    factors = arrays["output.factors"][: table.shape[1]] / output_scale(weights.config)
    features = _sampled_features(model, engine) * factors
    held_out, sample = np.split(features, [int(_HELD_OUT * len(features))])
    with threadpool_limits(1):  # Its result must not depend on the number of cores.
        summary, offset, estimate, mean = _fit(sample, table, bias[: len(table)], rank)
        recall = _recall(held_out, held_out @ summary.T + offset, table, bias, estimate, mean)
    if recall < _LEAST_RECALL:
        return arrays
    del arrays["output.panels"], arrays["output.starts"]
    arrays.update(named("output", Rounded(*rounded_for_lookup(table))))
    arrays.update(named("summary", Linear.of(summary, offset, processor)))
    arrays.update(named("estimate", Linear.of(estimate, np.append(mean, bias[len(table) :]), processor)))
    return arrays


def _sampled_features(model: Model, engine: Engine) -> np.ndarray:
    """Sentence after sentence, in directions drawn at random. Early tokens of a vocabulary are commoner."""
    random, directions = Random(0), model.covering(None, None)
    found: list[list[np.ndarray]] = [[] for _ in range(_SENTENCES)]

    def request(states: list[np.ndarray]) -> Request:
        def keep(_: Phrase, state: np.ndarray) -> dict[int, float]:
            states.append(state)
            return {}

        one = random.choice(directions)
        frame = model.frame(filled_in(one, one.source or "en", one.target or random.choice(["fr", "de"])))
        ids = [int(len(model.source) ** random.random()) - 1 for _ in range(_TOKENS)]
        return Request(frame.source(ids), frame.forced, hook=keep, limit=_TOKENS)

    engine.search(list(map(request, found)), Search(1, temperature=2))
    return np.array([state for states in found for state in states])


def _fit(
    sample: np.ndarray, table: np.ndarray, bias: np.ndarray, rank: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The two layers and biases that together come nearest to the table's logits: reduced-rank regression."""
    centre, covariance = sample.mean(0), np.cov(sample.T)
    variances, axes = np.linalg.eigh(covariance + np.diag(_SHRINKAGE * covariance.diagonal() + 1e-9))
    whitening, colouring = axes * variances**-0.5, axes * variances**0.5
    strengths, directions = (
        one[..., ::-1] for one in np.linalg.eigh(colouring.T @ (table.T @ table) @ colouring)
    )
    # Each layer takes half of a direction's strength, so that both round well.
    shares = strengths[:rank].clip(min=1e-12) ** 0.25
    summary = (whitening @ directions[:, :rank] * shares).T.astype(np.float32)
    kept, lost = (one.astype(np.float32) for one in np.split(colouring @ directions, [rank], axis=1))
    # What is left out is noise on a logit, which raises the mean of its exponential by half its variance.
    noise = np.concatenate([np.square(table[part] @ lost).sum(1) for part in parts_of(table)])
    return (
        summary,
        -summary @ centre,
        table @ (kept / shares.astype(np.float32)),
        bias + table @ centre + noise / 2,
    )


def _recall(
    features: np.ndarray,
    summaries: np.ndarray,
    table: np.ndarray,
    bias: np.ndarray,
    estimate: np.ndarray,
    mean: np.ndarray,
) -> float:
    """How often the best token is among those with the highest estimates."""
    ranks = []
    for part in np.array_split(np.arange(len(features)), 10):
        best = (features[part] @ table.T + bias[: len(table)]).argmax(1)
        estimates = summaries[part] @ estimate.T + mean
        ranks += list((estimates > estimates[range(len(part)), best, None]).sum(1))
    return float(np.mean(np.array(ranks) < _LISTED))
