"""`Translator.explain`: one sentence, its translation, and what the model did in between."""

import json
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from dragoman.alignment.aligner import Aligner
from dragoman.alignment.words import Side
from dragoman.engines.directed import DirectedEngine
from dragoman.engines.engine import Engine
from dragoman.engines.request import Ids, Request, Search
from dragoman.errors import Advice, DragomanError
from dragoman.explain.alignment_view import AlignmentView
from dragoman.explain.inspection import Interior, look_inside, significant
from dragoman.explain.tokenized import TokenizedText, printable
from dragoman.files import StrPath, check_output_file, write_atomically
from dragoman.models.config import Direction
from dragoman.models.model import Model
from dragoman.text.sentences import sentence_spans
from dragoman.text.subwords import Vocabulary

FORMAT_VERSION = 1
MAX_TOKENS = 512  # On either side. Attention has a weight for each pair of tokens, so pages grow fast.
MAX_CHARACTERS = 10_000  # Refuses a pasted book before it is cut into tokens.
_FORMATS = ("html", "svg", "png", "pdf", "json")


class Explanation:
    """Made by `Translator.explain`. It prints as a heat map, and a notebook shows it as the explorer."""

    def __init__(
        self,
        model: str,
        engine: str,
        view: AlignmentView,
        given: bool,
        notes: list[str],
        interior: Callable[[], Interior],
    ) -> None:
        self.source, self.translation, self.notes = view.source.text, view.target.text, tuple(notes)
        self._model, self._engine, self._view, self._given = model, engine, view, given
        self._interior = cache(interior)  # A figure does not need it.

    def save(self, path: StrPath) -> None:
        """Write the explorer (.html), a figure (.svg, .png, .pdf) or the data (.json)."""
        kind = output_format(Path(path))
        if kind == "html":
            write_atomically(Path(path), self.to_html())
        elif kind == "json":
            write_atomically(
                Path(path), json.dumps(self.to_json(), ensure_ascii=False, separators=(",", ":"))
            )
        else:
            from dragoman.explain.figure import figure

            write_atomically(Path(path), figure(self._view, kind))

    def to_html(self) -> str:
        """One page that loads nothing else."""
        from dragoman.explain.page import explorer_page

        return explorer_page(self.to_json())

    def to_json(self) -> dict[str, Any]:
        """The explorer's data (docs/explorer.md)."""
        view, interior = self._view, self._interior()
        target = view.target.to_json()
        choices = interior.choices or [{"probability": significant(one)} for one in view.probabilities]
        for token, choice in zip(target["tokens"], choices, strict=True):
            token.update(choice)
        return {
            "format_version": FORMAT_VERSION,
            "model": self._model,
            "engine": self._engine,
            "target_given": self._given,
            "notes": [*self.notes, *interior.notes],
            "source": view.source.to_json(),
            "target": target,
            "alignment": view.to_json(),
            "attention": dict(interior.attention),
        }

    def _repr_html_(self) -> str:
        from dragoman.explain.page import notebook_frame

        return notebook_frame(self.to_html())

    def __rich_console__(self, console: Any, options: Any) -> Any:
        from dragoman.explain.terminal import heat_map

        return heat_map(self._view, self._engine, options.max_width)

    def __str__(self) -> str:
        from dragoman.explain.terminal import heat_map

        return "\n".join(line.plain for line in heat_map(self._view, self._engine, 100))

    def __repr__(self) -> str:
        return f"Explanation(source={self.source!r}, translation={self.translation!r})"


def output_format(path: Path) -> str:
    """The format that a file's name asks for, once it is known that the file can be written."""
    kind = path.suffix.lower().lstrip(".")
    kind = "html" if kind == "htm" else kind
    if kind not in _FORMATS:
        raise DragomanError(
            f"Cannot tell what to write to {path}.", f"End its name in .{', .'.join(_FORMATS)}."
        )
    check_output_file(path)
    return kind


def explain(
    model: Model, direction: Direction, engine: Engine, text: str, target: str | None = None
) -> Explanation:
    """Explain `target`, or else the model's own translation of `text`."""
    heads, frame, given = model.required_heads(), model.frame(direction), target is not None
    directed = DirectedEngine(engine, frame)
    source_pieces = _cut(text, model.source, "text")
    source_ids = frame.source(model.source.ids(source_pieces))
    notes = _note_unknown(source_pieces, model.source)
    notes += _note_foreign(text, model.source, "read")
    notes += _note_unsplit(model, source_ids, len(sentence_spans(text, direction.source)))
    if target is None:
        target, target_pieces, complete = _translated(model, directed, source_ids)
        if not complete:
            notes.append("The translation ran into the length limit.")
    else:
        target_pieces = _cut(target, model.target, "target")
        notes += _note_unknown(target_pieces, model.target)
        notes += _note_foreign(target, model.target, "write")
    target_ids = model.target.ids(target_pieces)

    words, links = _word_alignment(Aligner(model, direction, engine), text, target)
    [forced] = directed.force([source_ids], [target_ids])
    assert forced.attention is not None
    lead = model.source.pieces_of(frame.lead)
    view = AlignmentView(
        TokenizedText(Side.of(text, source_pieces), direction.source, source_pieces, lead),
        TokenizedText(Side.of(target, target_pieces), direction.target, target_pieces),
        heads,
        frame.own_attention(forced.attention, heads.step),
        words,
        links,
        np.exp(forced.log_probabilities.astype(float)),
    )
    interior = partial(look_inside, model, directed, source_ids, target_ids)
    return Explanation(model.name, engine.name, view, given, list(dict.fromkeys(notes)), interior)


def _cut(text: str, vocabulary: Vocabulary, name: str) -> list[str]:
    if len(text) > MAX_CHARACTERS:
        raise _too_long(name, len(text), "characters", MAX_CHARACTERS)
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise DragomanError(f"The {name} is not valid Unicode.", "Give it in UTF-8.")
    pieces = vocabulary.cut(text)
    if len(pieces) > MAX_TOKENS:
        raise _too_long(name, len(pieces), "tokens", MAX_TOKENS)
    if not pieces:
        raise DragomanError(f"The {name} is empty.", "Give a sentence to explain.")
    return pieces


def _too_long(name: str, count: int, unit: str, most: int) -> DragomanError:
    return DragomanError(
        f"The {name} has {count:,} {unit}, and the explorer takes {most:,}.",
        "Explain one sentence at a time.",
    )


def _translated(model: Model, engine: DirectedEngine, source: Ids) -> tuple[str, list[str], bool]:
    """The best translation, the pieces that the search really chose, and whether it came to an end."""
    best = engine.search([Request(source)], Search.checked(model=model))[0][0]
    ids = best.ids[:MAX_TOKENS]
    if not (text := model.target.decode(ids)):
        raise DragomanError(
            f"{model.name} translates this as nothing.", Advice("Give a translation with {target}.")
        )
    return text, model.target.pieces_of(ids), best.complete and ids == best.ids


def _word_alignment(aligner: Aligner, source: str, target: str) -> tuple[np.ndarray, list[tuple[int, int]]]:
    """By the aligner itself, so that the links are those of `dragoman align`."""
    attention = aligner.read([(source, target)])[0].attention
    if attention is None:
        raise DragomanError("The translation cannot be aligned.", Advice("Give another with {target}."))
    return attention, aligner.align([(source, target)])[0].pairs


def _note_unknown(pieces: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    unknown = list(dict.fromkeys(printable(piece)[:30] for piece in pieces if piece not in vocabulary))
    listed = " ".join(unknown[:10]) + (" …" if len(unknown) > 10 else "")
    return [f"The model's vocabulary lacks these, so it saw <unk>: {listed}"] if unknown else []


def _note_foreign(text: str, vocabulary: Vocabulary, verb: str) -> list[str]:
    """Any letter can be spelt in bytes, but a model that has no piece for it has hardly ever seen it."""
    letters = dict.fromkeys(filter(str.isalpha, vocabulary.as_cut(text)))
    foreign = [
        letter for letter in letters if not vocabulary.has_letter(letter) and vocabulary.can_spell(letter)
    ]
    listed = " ".join(foreign[:10]) + (" …" if len(foreign) > 10 else "")
    return (
        [f"The model cannot {verb} these letters, so its figures for them mean little: {listed}"]
        if foreign
        else []
    )


def _note_unsplit(model: Model, source: Ids, sentences: int) -> list[str]:
    if sentences > 1:
        return [f"The model read these {sentences} sentences as one; translate would give it one at a time."]
    if len(source) > model.config.max_source_tokens:
        return ["The model read this long sentence whole; translate would give it in parts."]
    return []
