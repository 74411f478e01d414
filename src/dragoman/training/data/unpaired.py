"""Text in one language with no translation: reading a file or folder of it, and telling its language."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from random import Random

from dragoman.corpus.parallel import side_by_name, side_by_suffix
from dragoman.documents.folder.finding import reason_to_skip
from dragoman.documents.prose import has_prose, plain_text, read_prose
from dragoman.documents.reading import read_file
from dragoman.errors import DragomanError, cannot_read
from dragoman.formats.bilingual import ReadingOptions
from dragoman.formats.document import Original
from dragoman.formats.inputs import Input
from dragoman.formats.pairs import one_line
from dragoman.formats.registry import MAX_BYTES, SUFFIXES, UNREADABLE_SUFFIXES
from dragoman.text import languages
from dragoman.text.identification import is_identifiable, rank_languages
from dragoman.text.sentences import sentence_spans
from dragoman.text.wrapping import is_wrapped

log = logging.getLogger(__name__)

MOST_SENTENCES = 5_000_000  # Of one file or folder. They are held in memory, and take a teacher days.
_LONGEST_WHOLE_LINE = 300  # Characters. A longer line is likely a paragraph, and is cut into sentences.
_SAMPLES, _SAMPLE_SENTENCES = 20, 5  # One sentence is too little to tell a language by.
_LINES_THAT_SHOW_WRAPPING = 2000
_MOST_FILES_NAMED = 5
_LEAST_SHARE = 0.7  # Of the samples, that must be in the file's language.


@dataclass(frozen=True)
class UnpairedText:
    path: Path
    files: list[Path]
    language: str
    sentences: list[str]
    """Shuffled, so that the first of them are a fair sample."""


def read_unpaired(path: Path, expected: Sequence[str], encoding: str | None) -> UnpairedText:
    """`expected` are the languages of the run. The text must be in one of them."""
    try:
        named = Input(path)
        files = _files_in(path, expected) if path.is_dir() else [named]
        paragraphs = chain.from_iterable(_paragraphs(file, encoding) for file in files)
        sentences = list(dict.fromkeys(islice(_sentences(paragraphs), MOST_SENTENCES)))
    except OSError as error:
        raise cannot_read(Path(error.filename or path), error) from error
    if not sentences:
        raise DragomanError(f"There is no text in {path}.")
    if len(sentences) == MOST_SENTENCES:
        log.warning("Only the first %s sentences of %s are used.", f"{MOST_SENTENCES:,}", path)
    Random(0).shuffle(sentences)  # The same for every seed, so that runs share the teacher's work.
    paths = [file.path for file in files] if path.is_dir() else [path]
    return UnpairedText(path, paths, _language(named, sentences, expected), sentences)


def _files_in(folder: Path, expected: Sequence[str]) -> list[Input]:
    """Documents, and plain text, which may be compressed and named for its language or not at all."""
    files, skipped = [], []
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(
            part.startswith((".", "~$")) for part in path.relative_to(folder).parts
        ):
            suffix = (file := Input(path)).plain_name.suffix[1:].lower()
            if suffix in ("", "txt", *map(str.lower, expected)) or not reason_to_skip(path, None):
                files.append(file)
            else:
                skipped.append(path.name)
    if skipped:
        names = ", ".join(skipped[:_MOST_FILES_NAMED]) + (", ..." if len(skipped) > _MOST_FILES_NAMED else "")
        log.warning("Left out of %s, since Dragoman reads no text from such files: %s", folder, names)
    return files


def _paragraphs(file: Input, encoding: str | None) -> Iterable[str]:
    """Plain lines are streamed, since there may be millions."""
    suffix = Path(file.name).suffix.lower()
    if SUFFIXES.get(suffix, "lines") == "lines" and suffix not in UNREADABLE_SUFFIXES:
        lines = list(islice(file.lines(encoding), _LINES_THAT_SHOW_WRAPPING))
        has_paragraphs = "" in map(str.strip, lines[1:-1]) or len(lines) < _LINES_THAT_SHOW_WRAPPING
        if suffix in (".gz", ".xz") or file.size > MAX_BYTES or not (has_paragraphs and is_wrapped(lines)):
            return file.lines(encoding)
    _, segments = read_prose(Original(read_file(file.path), file.name, None, encoding))
    return map(plain_text, filter(has_prose, segments))


def _sentences(paragraphs: Iterable[str]) -> Iterator[str]:
    for line in map(one_line, paragraphs):
        spans = sentence_spans(line, None) if len(line) > _LONGEST_WHOLE_LINE else [(0, len(line))]
        yield from (line[start:end] for start, end in spans if any(map(str.isalpha, line[start:end])))


def _language(file: Input, sentences: list[str], expected: Sequence[str]) -> str:
    side = side_by_suffix(file, ReadingOptions(others=tuple(expected))) or side_by_name(
        file, ReadingOptions()
    )
    named = next(
        (code for code in expected if side.language and languages.matches(code, side.language)), None
    )
    if named and not is_identifiable(named):
        return named
    found, share = _identified(sentences)
    fitting = [code for code in ([named] if named else expected) if languages.matches(code, found)]
    if fitting and share >= _LEAST_SHARE:
        return fitting[0]
    looks = languages.name(found) if share >= _LEAST_SHARE else "a mixture of languages"
    wanted = " or ".join(map(languages.name, [named] if named else expected))
    strangers = [code for code in expected if not is_identifiable(code)]
    advice = f" If it is in {strangers[0]}, end its name in .{strangers[0]}." if strangers else ""
    raise DragomanError(f"{file.name} reads like {looks}, and should be in {wanted}.{advice}")


def _identified(sentences: list[str]) -> tuple[str, float]:
    """The language of most samples, and their share."""
    starts = range(0, min(len(sentences), _SAMPLES * _SAMPLE_SENTENCES), _SAMPLE_SENTENCES)
    samples = [" ".join(sentences[start : start + _SAMPLE_SENTENCES]) for start in starts]
    language, count = Counter(next(iter(rank_languages(sample)), "und") for sample in samples).most_common(1)[
        0
    ]
    return language, count / len(samples)
