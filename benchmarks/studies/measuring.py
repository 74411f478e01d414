"""What is measured of a trained model."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from common import bleu, read_side

from dragoman import Translator
from dragoman.engines.choice import open_engine
from dragoman.engines.request import Request, Search
from dragoman.engines.torch_engine import network_of
from dragoman.evaluation.scores import measure
from dragoman.models.loading import load_model
from dragoman.models.model import Model
from dragoman.networks.build import build_network
from dragoman.training.folder import RunFolder
from studies.captions import TESTED_SIZES, TRAINED_SIZES, captions, joined
from studies.contrasts import right_choices
from studies.gradients import gradient_norms, shares_by_position, token_losses
from studies.runs import CAPTIONS, FIXED, Findings, Run

LENGTHS = {"1-10": 1, "11-20": 11, "21-30": 21, "31-40": 31, "41-50": 41, "Over 50": 51}
NESTED = (  # Model-written. Its subject waits for its verb until two clauses, one inside the other, are over.
    "Le rapport que la Commission, qui a consulté les États membres, a présenté au Parlement "
    "la semaine dernière montre que les mesures que nous avons prises pour protéger les travailleurs "
    "ne sont pas suffisantes."
)
_TYPICAL_WORDS = range(6, 11)


def findings(run: Run, folder: Path, data: Path) -> Findings:
    model, found = load_model(folder), _of_training(folder)
    found["weights"] = sum(array.size for array in model.read_weights().values())
    if run.corpus != CAPTIONS:
        return found | _on_corpus(run, model, folder, data / run.corpus)
    if run.passes and run.seed == 1 and not run.change:  # Recipes are chosen among these runs.
        sources, references = zip(*captions(data, "valid"), strict=True)
        found["valid_bleu"] = [
            bleu(_translated(folder, joined(sources, size)), joined(references, size))
            for size in TRAINED_SIZES
        ]
    return found if run.split == "valid" else found | _on_captions(run, model, folder, data)


def _of_training(folder: Path) -> Findings:
    last = json.loads((folder / "metrics.jsonl").read_text().splitlines()[-1])
    kept = {key: last[key] for key in ("epoch", "tokens", "seconds", "validation_loss")}
    return kept | {"pairs": RunFolder(folder).read().plan.pairs}


def _translated(folder: Path, sources: Sequence[str]) -> list[str]:
    """The bare output, since the guards would cut a long input up. Only PyTorch can run a changed network."""
    translator = Translator.load(folder, engine="torch", threads=1)
    return [one.translation for one in translator.translate_detailed(sources, raw=True, confidence=False)]


def _on_captions(run: Run, model: Model, folder: Path, data: Path) -> Findings:
    sources, references = zip(*captions(data, run.split), strict=True)
    sizes = TESTED_SIZES
    outputs = {size: _translated(folder, joined(sources, size)) for size in sizes}
    found = {
        "bleu": [bleu(outputs[size], joined(references, size)) for size in sizes],
        # Joining raises BLEU a little by itself, so this is what a model that lost nothing would score.
        "bleu_one_by_one": [bleu(joined(outputs[1], size), joined(references, size)) for size in sizes],
        "samples": {sources[0]: outputs[1][0], joined(sources, 3)[0]: outputs[3][0]},
        "agreement": right_choices(model, CAPTIONS),
    }
    if run.passes and not run.change:
        pairs = list(zip(joined(sources, 3), joined(references, 3), strict=True))
        torch.manual_seed(run.seed)
        fresh = build_network(model.config.network, len(model.source), len(model.target))
        trained = network_of(model)
        # A new Transformer's layers are the identity, and pass no gradient to the source.
        found["gradient_before"] = shares_by_position(fresh, model, pairs) if _is_recurrent(model) else None
        found["gradient_after"] = shares_by_position(trained, model, pairs)
    return found


def _is_recurrent(model: Model) -> bool:
    return model.config.network.arch != "transformer"


def _on_corpus(run: Run, model: Model, folder: Path, corpus: Path) -> Findings:
    sources, references = (read_side(corpus / f"{run.split}.{side}") for side in (run.source, run.target))
    by_bleu, by_chrf = measure(_translated(folder, sources), references, run.target)
    found: Findings = {"bleu": by_bleu.estimate(), "chrf": by_chrf.estimate()}
    words = np.array([len(source.split()) for source in sources])
    if run.corpus != "europarl":
        # The sentence of middling quality, so that its picture is neither the best nor a failure.
        short = sorted(np.flatnonzero(np.isin(words, _TYPICAL_WORDS)), key=lambda row: by_chrf.of([row]))
        typical = sources[short[len(short) // 2]]
        unrelated = measure(references[1:] + references[:1], references[::-1], run.target)[1].score
        return found | {"unrelated": unrelated, "typical": typical}
    group = np.searchsorted(list(LENGTHS.values()), words, side="right") - 1
    found["bleu_by_length"] = [by_bleu.estimate(np.flatnonzero(group == n)) for n in range(len(LENGTHS))]
    if run.source == "en":
        return found | {"agreement": right_choices(model, run.corpus)}
    return found | {"nested": word_map(model, NESTED, by_gradient=run.system == FIXED)}


def word_map(model: Model, text: str, by_gradient: bool) -> Findings:
    """A translation, and for each of its words, the percentage that each word of `text` gets."""
    engine, frame = open_engine(model, "torch", threads=1), model.frame(model.direction(None, None))
    source = frame.source(model.source.encode(text))
    [[best]] = engine.search([Request(source)], Search())
    target = best.ids
    if by_gradient:
        losses, embedded = token_losses(network_of(model), source, target, model.target.start)
        weights = np.array([gradient_norms(loss, embedded)[:-1] for loss in losses])
    else:
        weights = frame.own_attention(best.attention, model.required_heads().step)
    for axis, pieces in enumerate((model.target.pieces_of(target), model.source.cut(text))):
        starts = [place for place, piece in enumerate(pieces) if piece.startswith("▁") or place == 0]
        weights = np.add.reduceat(weights, starts, axis)
    shares = (100 * weights / weights.sum(1, keepdims=True)).round().astype(int)
    return {"translation": model.target.decode(target), "shares": shares.tolist()}
