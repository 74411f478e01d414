"""A run's vocabulary: learnt afresh, or an initial model's, grown until it can spell the user's text."""

import logging
import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from dragoman.models.frame import FORMALITY_TAGS
from dragoman.models.model import Model, Weights
from dragoman.networks.config import TransformerConfig
from dragoman.text.subwords import Vocabulary, learn_vocabulary, normalize
from dragoman.training.data.directions import BACK_TRANSLATED_TAG
from dragoman.training.data.mixture import Example, Section
from dragoman.training.request import TrainingRequest

log = logging.getLogger(__name__)

_MOST_NEW_PIECES = 4000
# A piece seen less often cannot be learnt. Single characters are exempt if nothing else spells them.
_LEAST_USES = 5


def vocabularies_for(
    request: TrainingRequest,
    sections: Sequence[Section],
    sample: Sequence[Example],
    size: int,
    formality: bool = False,
) -> tuple[Vocabulary, Vocabulary]:
    """Tags are in the list of pieces but not in the cutter, so no text can pass for one."""
    sources, targets = [one.source for one in sample], [one.target for one in sample]
    if request.initial:
        source, target = _extended_vocabularies(request.initial, sources, targets)
    else:
        source = target = learn_vocabulary(sources + targets, size, request.threads)
    tags = [tag for one in request.directions for tag in (one.tag, one.target_tag) if tag]
    tags += [BACK_TRANSLATED_TAG for section in sections if section.back_translated]
    tags += FORMALITY_TAGS.values() if formality else []
    new_tags = [tag for tag in dict.fromkeys(tags) if tag not in source]
    if not new_tags:
        return source, target
    if source.pieces == target.pieces:
        target = Vocabulary(target.sentencepiece, target.pieces + new_tags)
    return Vocabulary(source.sentencepiece, source.pieces + new_tags), target


def share_of_new_pieces(
    initial: Model, source: Vocabulary, target: Vocabulary, sample: Sequence[Example]
) -> float:
    """Of the tokens of the side where it is greater."""
    sides = (
        (initial.source, source, [one.source for one in sample]),
        (initial.target, target, [one.target for one in sample]),
    )
    return max(float(np.mean(np.concatenate(new.encode_all(texts)) >= len(old))) for old, new, texts in sides)


def _extended_vocabularies(
    model: Model, sources: list[str], targets: list[str]
) -> tuple[Vocabulary, Vocabulary]:
    if model.source.sentencepiece == model.target.sentencepiece and _shares_embeddings(model):
        source = target = _extended(_keeping_characters(model.source, targets), sources + targets)
    else:
        source = _extended(model.source, sources)
        target = _extended(_keeping_characters(model.target, targets), targets)
    added = list(dict.fromkeys(source.pieces[len(model.source) :] + target.pieces[len(model.target) :]))
    if added:
        examples = " ".join(piece.lstrip("▁") for piece in added[:8])
        log.info(
            "The vocabulary could not spell this text, so it gains %s pieces: %s", f"{len(added):,}", examples
        )
    if _shares_embeddings(model):
        pieces = model.source.pieces + added
        return Vocabulary(source.sentencepiece, pieces), Vocabulary(target.sentencepiece, pieces)
    return source, target


def extended_weights(initial: Model, extended: Model, seed: int) -> Weights:
    """The initial weights, with a row near the mean of the others for each new piece."""
    weights, random = initial.read_weights(), np.random.default_rng(seed)
    for name, table in weights.items():
        if name.endswith("embedding.weight") or name == "output_bias":
            size = len(extended.source if name.startswith("source") else extended.target)
            noise = random.standard_normal((size - len(table), *table.shape[1:]))
            weights[name] = np.concatenate(
                [table, table.mean(0) + 0.5 * table.std(0) * noise], dtype=np.float32
            )
    return weights


def _shares_embeddings(model: Model) -> bool:
    return not isinstance(model.config.network, TransformerConfig) or model.config.network.share_embeddings


def _keeping_characters(vocabulary: Vocabulary, targets: list[str]) -> Vocabulary:
    """An imported model's normaliser makes "?" of "？" and a space of ZWNJ, so it could never write them.

    SentencePiece leaves its user-defined pieces as they are. All other rules stay, since the model relies on
    them for characters that it has never seen.
    """
    from sentencepiece import sentencepiece_model_pb2 as schema

    uses = Counter(normalize(" ".join(targets)))
    lost = [
        character
        for character, count in uses.items()
        if count >= _LEAST_USES and vocabulary.alters(character)
    ]
    if not lost:
        return vocabulary
    proto = schema.ModelProto.FromString(vocabulary.sentencepiece)
    present = {piece.piece: piece for piece in proto.pieces}
    for character in lost:
        piece = present.get(character) or proto.pieces.add(piece=character)
        piece.type = schema.ModelProto.SentencePiece.USER_DEFINED
    return Vocabulary(proto.SerializeToString(), list(dict.fromkeys([*vocabulary.pieces, *lost])))


def _extended(vocabulary: Vocabulary, texts: list[str]) -> Vocabulary:
    words = Counter(word for text in texts for word in vocabulary.as_cut(text).split())
    missing = _missing_characters(vocabulary, words)
    new = (
        _new_pieces([word for word in words.elements() if not missing.isdisjoint(word)], missing)
        if missing
        else {}
    )
    if new:
        vocabulary = Vocabulary(_with_pieces(vocabulary, new), vocabulary.pieces)
    # Marian's cutters can make pieces that its own list lacks.
    unlisted = [piece for word in words for piece in vocabulary.cut(word) if piece not in vocabulary]
    return Vocabulary(vocabulary.sentencepiece, list(dict.fromkeys([*vocabulary.pieces, *new, *unlisted])))


def _missing_characters(vocabulary: Vocabulary, words: Counter[str]) -> set[str]:
    uses: Counter[str] = Counter()
    for word, count in words.items():
        for character in word:
            uses[character] += count
    least = _LEAST_USES if "<0x00>" in vocabulary else 1
    return {
        character
        for character, count in uses.items()
        if count >= least and not vocabulary.has_letter(character)
    }


def _new_pieces(words: list[str], missing: set[str]) -> dict[str, float]:
    """Pieces with a missing character in them, in the order of their merges, and their log-frequencies."""
    learnt = learn_vocabulary(
        words, min(_MOST_NEW_PIECES, round(9 * math.sqrt(len(words)))), byte_fallback=False
    )
    text = "▁" + "▁".join(words)
    uses = {
        piece: text.count(piece)
        for piece in [*learnt.pieces[3:], *sorted(missing)]
        if not missing.isdisjoint(piece)
    }
    return {
        piece: math.log(max(count, 1) / len(text))
        for piece, count in uses.items()
        if count >= _LEAST_USES or len(piece) == 1
    }


def _with_pieces(vocabulary: Vocabulary, pieces: dict[str, float]) -> bytes:
    from sentencepiece import sentencepiece_model_pb2 as schema

    proto = schema.ModelProto.FromString(vocabulary.sentencepiece)
    by_merges = proto.trainer_spec.model_type == schema.TrainerSpec.BPE
    lowest, present = min(piece.score for piece in proto.pieces), {piece.piece for piece in proto.pieces}
    for rank, (piece, log_frequency) in enumerate(pieces.items(), 1):
        if piece not in present:
            proto.pieces.add(piece=piece, score=lowest - rank if by_merges else log_frequency)
    return proto.SerializeToString()
