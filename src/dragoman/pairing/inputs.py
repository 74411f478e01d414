"""From the two paths that the user names to the pairs of documents that they hold."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from dragoman.errors import Advice, DragomanError
from dragoman.pairing.catalogues import with_entries
from dragoman.pairing.folders import by_content, by_name, documents_in, is_marked
from dragoman.pairing.reading import BILINGUAL_FORMATS, Text, read_text
from dragoman.text.identification import chance_of, rank_languages
from dragoman.text.languages import name

log = logging.getLogger(__name__)

_SAMPLE = 12  # Sentences, from all through the documents.


@dataclass(frozen=True)
class Inputs:
    source: Path
    target: Path
    languages: tuple[str, str]
    format: str | None
    encoding: str | None

    def files(self) -> tuple[list[Path], list[Path]]:
        paths = self.source, self.target
        for path in paths:
            if not path.exists():
                raise DragomanError(f"There is no file or folder {path}.")
        if self.source.is_dir() != self.target.is_dir():
            raise DragomanError(
                f"Only one of {self.source} and {self.target} is a folder.", "Name two, or two files."
            )
        if not self.source.is_dir():
            return [self.source], [self.target]
        sources, targets = (
            documents_in(paths[side], paths[1 - side], self.languages[side], bool(self.format))
            for side in (0, 1)
        )
        if self.source.samefile(self.target):  # The names must tell the languages: guide.md, guide.fr.md.
            targets = [path for path in targets if is_marked(path, self.target, self.languages[1])]
            marked = [path for path in sources if is_marked(path, self.source, self.languages[0])]
            sources = sorted(set(marked or sources).difference(targets))
        for folder, files, language in zip(paths, (sources, targets), self.languages, strict=True):
            if not files:
                raise DragomanError(f"{folder} holds no document in {name(language)} that Dragoman can read.")
        return sources, targets

    def documents(self, sources: list[Path], targets: list[Path]) -> list[tuple[Text, Text]]:
        if self.source.is_dir():
            found = list(self._in_folders(sources, targets))
        else:
            found = [self._completed(self._read(self.source, 0), self._read(self.target, 1))]
        self._check_order(found)
        return found

    def _in_folders(self, sources: list[Path], targets: list[Path]) -> Iterator[tuple[Text, Text]]:
        """A file that cannot be used is passed over with a warning, so that the rest are not lost."""
        lefts, rights = dict(self._readable(sources, 0)), dict(self._readable(targets, 1))
        within = (
            {path: path.relative_to(folder) for path in files}
            for folder, files in ((self.source, lefts), (self.target, rights))
        )
        matched = [
            (lefts.pop(left), rights.pop(right))
            for left, right in by_name(next(within), next(within), self.languages)
        ]
        for left, right in by_content(list(lefts.values()), list(rights.values())):
            log.info("Trying %s with %s, whose name differs.", left.path, right.path)
            matched.append((lefts.pop(left.path), rights.pop(right.path)))
        for path in (*lefts, *rights):
            log.warning("%s has no counterpart in the other language.", path)
        for left, right in sorted(matched, key=lambda pair: pair[0].path):
            try:
                yield self._completed(left, right)
            except DragomanError as error:
                log.warning("%s It is left out.", error.cause)

    def _readable(self, paths: Iterable[Path], side: int) -> Iterator[tuple[Path, Text]]:
        for path in paths:
            try:
                yield path, self._read(path, side)
            except DragomanError as error:
                log.warning("%s It is left out.", error.cause)

    def _read(self, path: Path, side: int) -> Text:
        return read_text(path, self.languages[side], self.format, self.encoding)

    def _completed(self, left: Text, right: Text) -> tuple[Text, Text]:
        if left.format in BILINGUAL_FORMATS or right.format in BILINGUAL_FORMATS:
            left, right = with_entries((left, right), self.languages, self.encoding)
        for text in (right, left):
            if not text.sentences:
                raise DragomanError(f"{text.path} holds no text to pair.")
        return left, right

    def _check_order(self, documents: list[tuple[Text, Text]]) -> None:
        """Documents named the wrong way round would pair well, and give a memory that is backwards."""
        for side in (0, 1):
            texts = [sentence.text[:80] for pair in documents for sentence in pair[side].sentences]
            ranking = rank_languages(" ".join(texts[:: len(texts) // _SAMPLE + 1]))
            if chance_of(self.languages[1 - side], ranking) <= max(
                0.9, chance_of(self.languages[side], ranking)
            ):
                return
        source, target = map(name, self.languages)
        raise DragomanError(
            f"{self.source} seems to be in {target}, and {self.target} in {source}.",
            Advice("Swap the two, or {source_language} and {target_language}."),
        )
