"""Which file of one folder is the translation of which file of the other."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from math import log, sqrt
from pathlib import Path

from dragoman.documents.folder.finding import reason_to_skip
from dragoman.pairing.reading import Text
from dragoman.pairing.sides import stems
from dragoman.text.languages import code_named, is_well_formed, matches

_PART = re.compile(r"[A-Za-z]{2,3}[-_]r?(?:[A-Z]{2}|[A-Z][a-z]{3})(?![^\W_])|[^\W_]+")  # pt_BR is one.
_MOST_HOLDERS = 30  # Files. A word that is in more says little, and would cost their square.


def documents_in(folder: Path, without: Path, language: str, any_suffix: bool) -> list[Path]:
    """`without` is the other language's folder, which may lie inside this one, as docs/fr does in docs."""
    folder_itself, other = folder.resolve(), without.resolve()
    is_nested = other != folder_itself and other.is_relative_to(folder_itself)
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and not (is_nested and path.resolve().is_relative_to(other))
        and (any_suffix or not reason_to_skip(path, None) or _names(path.suffix[1:], language))
    ]


def is_marked(path: Path, folder: Path, language: str) -> bool:
    """Whether its name or its subfolder says that it is in this language."""
    return any(_names(part, language) for part in _PART.findall(str(path.relative_to(folder))))


def by_name(
    sources: dict[Path, Path], targets: dict[Path, Path], languages: tuple[str, str]
) -> Iterator[tuple[Path, Path]]:
    """Each maps a file to its path within its folder. en/guide_EN.docx goes with fr/Guide (French).odt."""
    sources, targets = dict(sources), dict(targets)
    for with_suffix in (True, False):
        groups: dict[tuple[str, ...], tuple[list[Path], list[Path]]] = defaultdict(lambda: ([], []))
        for side, files in enumerate((sources, targets)):
            for path, within in files.items():
                parts = _PART.findall(str(within if with_suffix else within.with_suffix("")))
                neutral = (part.casefold() for part in parts if not _names(part, languages[side]))
                groups[tuple(neutral)][side].append(path)
        for lefts, rights in groups.values():
            if len(lefts) == len(rights) == 1:
                del sources[lefts[0]], targets[rights[0]]
                yield lefts[0], rights[0]


@cache
def _names(part: str, language: str) -> bool:
    code = re.sub(r"(?<=-)r(?=[A-Z]{2})", "", part)  # Android writes pt-rBR.
    meant = code if is_well_formed(code) else code_named(part, [language])
    return bool(meant and matches(meant, language))


def by_content(sources: Sequence[Text], targets: Sequence[Text]) -> Iterator[tuple[Text, Text]]:
    """For files whose names were translated too. They still share their numbers, names and keys."""
    lefts, rights = ([_words(text) for text in texts] for texts in (sources, targets))
    shared = set().union(*lefts) & set().union(*rights)
    spread = Counter(word for words in (*lefts, *rights) for word in words if word in shared)
    rarity = {word: log(1 + len(lefts + rights) / n) for word, n in spread.items() if n <= _MOST_HOLDERS}
    holders = defaultdict(list)
    for j, words in enumerate(rights):
        for word, weight in _unit_vector(words, rarity).items():
            holders[word].append((j, weight))
    cosines: dict[tuple[int, int], float] = defaultdict(float)
    for i, words in enumerate(lefts):
        for word, weight in _unit_vector(words, rarity).items():
            for j, other in holders[word]:
                cosines[i, j] += weight * other
    free_sources, free_targets = dict(enumerate(sources)), dict(enumerate(targets))
    for i, j in sorted(cosines, key=lambda cell: -cosines[cell]):
        if i in free_sources and j in free_targets:
            yield free_sources.pop(i), free_targets.pop(j)
    if len(free_sources) == len(free_targets) == 1:
        yield free_sources.popitem()[1], free_targets.popitem()[1]


def _words(text: Text) -> Counter[str]:
    return Counter(word for one in text.sentences for word in ([one.key] if one.key else stems(one.text)))


def _unit_vector(words: Counter[str], rarity: dict[str, float]) -> dict[str, float]:
    weights = {word: log(1 + count) * rarity[word] for word, count in words.items() if word in rarity}
    length = sqrt(sum(weight**2 for weight in weights.values()))
    return {word: weight / length for word, weight in weights.items()}
