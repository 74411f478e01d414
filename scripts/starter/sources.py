"""The public text that starter learns from, read and tidied. Its card credits each source."""

import gzip
import lzma
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from held_out import HeldOut, judging_lines
from tidy import tidy_line, tidy_pair

from dragoman.errors import DragomanError
from dragoman.text.sentences import sentence_spans

Pair = tuple[str, str]

CORPORA = {
    "tatoeba": ["tatoeba-fr/train"],
    "general": ["general-fr/train", "dialogue-fr/train"],
    "interface": ["interface-fr/train"],
    "everyday": ["everyday-fr/train"],
    "europarl": ["europarl/train", "europarl/more", "europarl-old/train"],
    "manuals": ["manuals-fr/train"],
    "libreoffice": ["libreoffice-fr/train"],
    "canada-law": ["canada-law/train"],
}
# The first three are loosely translated, and general-fr has the others already.
_LEFT_OUT = {"cataclysm", "swisscovid", "covid-certificate", "diabla", "stories"}
_LABEL_WORDS = 2
_SHORTEST_TESTED = 7  # Words. Shorter sentences of a test set are anybody's.


@dataclass
class Sources:
    folder: Path
    every: int = 1
    """One line in so many is read, for a quick trial."""

    def __post_init__(self) -> None:
        """The test of formality was drawn from chats that are among the unpaired text."""
        chats = self._lines("formality-fr/test.en")
        sentences = (line[start:end] for line in chats for start, end in sentence_spans(line, "en"))
        tested = [one for one in sentences if len(one.split()) >= _SHORTEST_TESTED]
        self.held_out = HeldOut([*judging_lines(), *tested])

    def corpus(self, name: str) -> list[Pair]:
        pairs = [pair for stem in CORPORA[name] for pair in self.pairs(stem)]
        return list(_first_senses(pairs)) if name in ("interface", "everyday") else pairs

    def pairs(self, stem: str) -> Iterator[Pair]:
        listed = Path(stem).with_name("parts.xz")
        english, french = (self._lines(f"{stem}.{language}") for language in ("en", "fr"))
        parts = (
            self._lines(listed.with_suffix("")) if (self.folder / listed).exists() else [""] * len(english)
        )
        for part, *sides in list(zip(parts, english, french, strict=True))[:: self.every]:
            if part not in _LEFT_OUT and (pair := tidy_pair(*sides)) and not self.held_out.is_near(*pair):
                yield pair

    def unpaired(self, name: str, language: str) -> list[str]:
        lines = (tidy_line(line, language) for line in self._lines(f"{name}/train.{language}")[:: self.every])
        return [line for line in lines if line and not self.held_out.is_near(line)]

    def _lines(self, name: str | Path) -> list[str]:
        path = self.folder / name
        for end, unpack in (("", bytes), (".gz", gzip.decompress), (".xz", lzma.decompress)):
            if (file := Path(f"{path}{end}")).exists():
                return unpack(file.read_bytes()).decode().removesuffix("\n").split("\n")
        raise DragomanError(f"There is no file {path}, plain or compressed.")


def _first_senses(pairs: list[Pair]) -> Iterator[Pair]:
    """A label or a word has many translations, of which the first is the usual one."""
    seen = set[str](), set[str]()
    for pair in pairs:
        if len(pair[0].split()) > _LABEL_WORDS or (pair[0] not in seen[0] and pair[1] not in seen[1]):
            seen[0].add(pair[0])
            seen[1].add(pair[1])
            yield pair
