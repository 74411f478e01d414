"""`dragoman.pair`: from two documents or folders to their sentence pairs."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from dragoman.corpus.saving import write_pairs
from dragoman.errors import Advice, DragomanError
from dragoman.files import StrPath, check_output_file, fingerprint
from dragoman.formats.pairs import Pair
from dragoman.pairing.catalogues import by_key
from dragoman.pairing.helping import Helper, open_helper
from dragoman.pairing.inputs import Inputs
from dragoman.pairing.paths import Bead
from dragoman.pairing.reading import Text, joined
from dragoman.pairing.results import DOUBTFUL, UNPAIRED, UNTRANSLATED, FoundPair, Pairing
from dragoman.pairing.search import find_beads
from dragoman.pairing.sides import Side
from dragoman.pairing.verdict import is_copy, objection
from dragoman.text.languages import normalize

log = logging.getLogger(__name__)

MIN_CONFIDENCE = 0.5
_BATCH = 20_000  # Sentences. Documents are searched together up to this, and teach each other word pairs.

_Documents = Sequence[tuple[Text, Text]]


def pair(
    source: StrPath,
    target: StrPath,
    source_language: str,
    target_language: str,
    *,
    model: StrPath | None = None,
    output: StrPath | None = None,
    min_confidence: float = MIN_CONFIDENCE,
    format: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> Pairing:
    """Find which sentences of a document, or of a folder of them, translate which (docs/pairing.md)."""
    if not 0 <= min_confidence <= 1:
        raise DragomanError(Advice("{min_confidence} must be between 0 and 1."))
    languages = normalize(source_language), normalize(target_language)
    if languages[0] == languages[1]:
        raise DragomanError(Advice("{source_language} and {target_language} are both {}.", languages[0]))
    inputs = Inputs(Path(source), Path(target), languages, format, encoding)
    sources, targets = inputs.files()
    if output is not None:
        check_output_file(Path(output), [*sources, *targets])
    documents = inputs.documents(sources, targets)
    searched = [one for one in documents if not _is_catalogue(one)]
    helper = open_helper(model, *languages, threads) if searched else None
    found = {
        id(one): beads
        for batch in _batches(searched)
        for one, beads in zip(batch, _search(batch, helper), strict=True)
    }
    pairing = Pairing(model=helper.name if helper else None)
    for one in documents:
        beads = _keyed(*one) if _is_catalogue(one) else found[id(one)]
        if reason := objection(*one, beads):
            if not inputs.source.is_dir():
                raise DragomanError(reason, "Check that these are the two files that you meant.")
            log.warning("%s They are left out.", reason)
            continue
        for result in _results(*one, beads, min_confidence):
            (pairing.left_out if result.reason else pairing.pairs).append(result)
    if not pairing.pairs and not pairing.left_out:
        raise DragomanError(f"No document in {source} has a translation in {target}.")
    if output is not None:
        pairs = (Pair(one.source, one.target, "", 0) for one in pairing.pairs)
        # By content, since a memory gathers the pairs of each version of a document.
        files = [*sources, *targets]
        contents = list(map(fingerprint, files)) if all(path.is_file() for path in files) else None
        write_pairs(Path(output), pairs, *languages, contents, files)
    return pairing


def _is_catalogue(documents: tuple[Text, Text]) -> bool:
    return all(any(sentence.key for sentence in text.sentences) for text in documents)


def _keyed(source: Text, target: Text) -> list[Bead]:
    return [
        Bead(range(i, i + 1), range(j, j + 1), 1.0) for i, j in by_key(source.sentences, target.sentences)
    ]


def _batches(documents: _Documents) -> Iterator[_Documents]:
    start = size = 0
    for end, (source, _) in enumerate(documents, start=1):
        size += len(source.sentences)
        if size >= _BATCH or end == len(documents):
            yield documents[start:end]
            start, size = end, 0


def _search(documents: _Documents, helper: Helper | None) -> list[list[Bead]]:
    """The beads of each pair of documents, counted from its own start."""
    source, target = (Side([one[side].sentences for one in documents]) for side in (0, 1))
    if helper and helper.is_backwards:
        beads = [
            Bead(one.targets, one.sources, one.chance) for one in find_beads(target, source, helper.translate)
        ]
    else:
        beads = find_beads(source, target, helper.translate if helper else None)
    apart: list[list[Bead]] = [[] for _ in documents]
    for bead in beads:
        number = source.documents[bead.sources.start]
        apart[number].append(
            Bead(source.within_document(bead.sources), target.within_document(bead.targets), bead.chance)
        )
    return apart


def _results(source: Text, target: Text, beads: list[Bead], min_confidence: float) -> Iterator[FoundPair]:
    for bead in beads:
        left, right = (
            joined([source.sentences[i] for i in bead.sources]),
            joined([target.sentences[j] for j in bead.targets]),
        )
        reason = (
            UNTRANSLATED
            if is_copy(left.text, right.text)
            else DOUBTFUL
            if bead.chance < min_confidence
            else ""
        )
        yield FoundPair(left.text, right.text, bead.chance, source.place(left), target.place(right), reason)
    for one in source.without(i for bead in beads for i in bead.sources):
        yield FoundPair(one.text, "", 0, source.place(one), "", UNPAIRED)
    for one in target.without(j for bead in beads for j in bead.targets):
        yield FoundPair("", one.text, 0, "", target.place(one), UNPAIRED)
