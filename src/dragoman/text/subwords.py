"""Between text, subword pieces and the ids that a network sees."""

import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer, set_min_log_level

UNKNOWN, START, END = "<unk>", "<s>", "</s>"
_SPACE = "▁"
_BYTE = re.compile(r"<0x([0-9A-F]{2})>")
_SILENT = re.compile(r"<(?:unk|/?s|pad|extra_id_\d+|unused_\d+)>|>>\w+<<")
_BASE_PIECES = 256 + 3  # One for each byte, and the three above.


def normalize(text: str) -> str:
    """One spelling for text that looks the same. Gentler than NFKC, which makes 10⁶ into 106."""
    text = text.replace("\u00ad", "").replace("\ufeff", "")
    return " ".join(unicodedata.normalize("NFC", text).split())


@lru_cache(maxsize=1)  # A model often has the same one twice, and a large one takes 30 MB to build.
def _cutter_of(sentencepiece: bytes) -> SentencePieceProcessor:
    return SentencePieceProcessor(model_proto=sentencepiece)


class Vocabulary:
    """A SentencePiece model, which cuts text, and a list of pieces, whose order gives the ids.

    The two agree in a model trained here. Marian numbers its pieces apart from its cutters.
    """

    def __init__(self, sentencepiece: bytes, pieces: Sequence[str] | None = None) -> None:
        self.sentencepiece, self._cutter = sentencepiece, _cutter_of(sentencepiece)
        self.pieces: list[str] = list(pieces or self._cutter.id_to_piece(list(range(len(self._cutter)))))
        self._ids = {piece: number for number, piece in enumerate(self.pieces)}
        self.unknown, self.end = self._ids[UNKNOWN], self._ids[END]
        self.start = self._ids.get(START, self._ids.get("<pad>", self.end))

    def __len__(self) -> int:
        return len(self.pieces)

    def __contains__(self, piece: str) -> bool:
        return piece in self._ids

    def cut(self, text: str) -> list[str]:
        """The pieces of a text. A stretch that the vocabulary cannot spell stands as itself."""
        return self._cutter.encode(normalize(text), out_type=str)

    def ids(self, pieces: Iterable[str]) -> list[int]:
        return [self._ids.get(piece, self.unknown) for piece in pieces]

    def encode(self, text: str) -> list[int]:
        return self.ids(self.cut(text))

    def encode_all(self, texts: list[str], threads: int = 1) -> list[list[int]]:
        """`encode` for many texts that are already normalized."""
        if not self._numbered_alike:
            return [self.ids(cut) for cut in self._cutter.encode(texts, out_type=str, num_threads=threads)]
        return self._cutter.encode(texts, num_threads=threads)

    def pieces_of(self, ids: Iterable[int]) -> list[str]:
        return [self.pieces[number] for number in ids]

    def decode(self, ids: Iterable[int]) -> str:
        """One line of text. Marks such as <unk> leave no trace in it."""
        return " ".join("".join(surfaces(self.pieces_of(ids))).split())

    def can_spell(self, text: str) -> bool:
        """Whether the text comes back from its ids as it went in."""
        return self.decode(self.encode(text)) == normalize(text)

    def as_cut(self, text: str) -> str:
        """The text as the cutter sees it, after a normalizing that imported models bring with them."""
        return self._cutter.normalize(normalize(text)).replace(_SPACE, " ").strip()

    def alters(self, character: str) -> bool:
        """Whether that normalizing replaces or drops this character."""
        return character != _SPACE and self.as_cut(character) != normalize(character)

    def has_letter(self, character: str) -> bool:
        """Whether there is a piece for this character, so that it needs no bytes or <unk>."""
        is_cut = self._cutter.piece_to_id(character) != self._cutter.unk_id()
        return is_cut and (character in self._ids or character in self.bound_letters)

    @cached_property
    def bound_letters(self) -> frozenset[str]:
        """Those with an id only as part of longer pieces: Marian lists 蜘蛛, but never saw 蜘 alone."""
        letters = filter(str.isalpha, set("".join(self.pieces)))
        return frozenset(letter for letter in letters if letter not in self._ids)

    @cached_property
    def _numbered_alike(self) -> bool:
        own = self._cutter.id_to_piece(list(range(len(self._cutter))))
        return self.pieces[: len(own)] == own


def learn_vocabulary(
    texts: Sequence[str], size: int, threads: int = 1, byte_fallback: bool = True
) -> Vocabulary:
    """Byte-pair encoding of normalized texts, with about `size` pieces or as many as they support."""
    set_min_log_level(2)
    alphabet = len(set("".join(texts)))
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=model,
        model_type="bpe",
        vocab_size=max(size, _BASE_PIECES + alphabet + 16),
        hard_vocab_limit=False,
        byte_fallback=byte_fallback,
        character_coverage=0.99995 if byte_fallback else 1.0,
        split_digits=True,  # A number is easier to copy digit by digit.
        normalization_rule_name="identity",
        max_sentence_length=1 << 16,
        num_threads=threads,
        minloglevel=2,
    )
    return Vocabulary(model.getvalue())


def surfaces(pieces: Sequence[str]) -> list[str]:
    """The text that each piece stands for. A character spelt in bytes belongs to its last byte."""
    shown, pending = [], b""
    for piece in pieces:
        if not piece.startswith(("<", ">")):
            shown.append(piece.replace(_SPACE, " "))
            pending = b""
        elif byte := _BYTE.fullmatch(piece):
            pending += bytes.fromhex(byte[1])
            shown.append(pending.decode(errors="ignore"))
            pending = b"" if shown[-1] else pending
        else:
            shown.append("" if _SILENT.fullmatch(piece) else piece.replace(_SPACE, " "))
    return shown


def locate(pieces: Sequence[str], text: str) -> list[tuple[int, int]]:
    """Where each piece stands in the text that it was cut from, whatever normalizing did to it.

    A piece that shows nothing, such as a lone space or a first byte, takes the span of the next one.
    """
    letters = ["".join(surface.split()) for surface in surfaces(pieces)]
    places = _places("".join(letters), text)
    spans, position = [], len(places)
    span = (len(text), len(text))
    for piece in reversed(letters):
        if piece:
            span = (places[position - len(piece)][0], places[position - 1][1])
            position -= len(piece)
        spans.append(span)
    return spans[::-1]


def _places(letters: str, text: str) -> list[tuple[int, int]]:
    """The span in `text` of each of `letters`, which are its characters, normalized and without spaces."""
    at = [index for index, character in enumerate(text) if not character.isspace()]
    original = "".join(text[index] for index in at)
    if original == letters:
        return [(index, index + 1) for index in at]
    at.append(len(text))
    places = []
    for kind, start, end, first, last in SequenceMatcher(
        None, letters, original, autojunk=False
    ).get_opcodes():
        if kind == "equal" or end - start == last - first:
            places += [(index, index + 1) for index in at[first:last]]
        else:
            places += [(at[first], at[last - 1] + 1 if last > first else at[first])] * (end - start)
    return places
