"""All that one leg trains on, and its lexicon, written into a folder."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from time import monotonic

from by_rule import counted_pairs, name_pairs, quantity_pairs
from lexicon import lexicon, linked_words
from phrasebook import phrasebook, synonyms
from relevance import most_general_first, most_instructive_first
from sift import sound_pairs
from sources import CORPORA, Pair, Sources

from dragoman.files import write_atomically
from dragoman.models.folder import LEXICON
from dragoman.models.loading import load_model
from dragoman.training.data.teacher import plan_lessons, taught_pairs
from dragoman.training.data.unpaired import UnpairedText

log = logging.getLogger(__name__)

Corpora = dict[str, list[Pair]]

_BROAD_SHARE = 0.35  # Of Europarl.
_MODERN_SHARE = 0.6  # Of the everyday French, much of which is from old novels.
_PLAIN_TEXT = ["tatoeba", "general"]
_MAIN_TEXT = [*_PLAIN_TEXT, "interface", "everyday", "europarl-broad", "phrasebook"]
# A word's first uses settle its translation, so everyday text leads. Labels would pass for names.
_LEXICON_TEXT = [
    *_PLAIN_TEXT,
    "taught",
    "europarl-broad",
    "europarl-narrow",
    "manuals",
    "libreoffice",
    "canada-law",
]
_VALIDATION = ["newstest/valid", "tatoeba-fr/valid"]
_VALIDATION_WORDS = 4  # Validation pairs are kept out of training, which must not lose "Yes." and "Thanks."
_VALIDATION_LABELS = 100  # One label in so many.
_LONGEST_FRAME = 100  # Characters.


@dataclass(frozen=True)
class Leg:
    """The recipe's table of that name explains the fields."""

    number: int
    teacher: str
    teacher_share: float
    hands: int
    counted: int
    quantities: int
    names: int


def write_text(sources: Sources, leg: Leg, folder: Path, seconds: float, threads: int) -> None:
    """`seconds` is the whole leg's budget."""
    log.info("Tidying the corpora.")
    english, french = (sources.unpaired("general-mono", language) for language in ("en", "fr"))
    corpora = _peoples_pairs(sources, english)
    corpora |= _made_by_rule(corpora, leg, sources)
    french += _modern(sources.unpaired("everyday-mono", "fr"), corpora)

    log.info("Choosing the teacher's lines.")
    lines = _teachers_lines([*english, *sources.unpaired("everyday-mono", "en")], corpora, leg)
    taught = _taught(leg.teacher, lines, leg.teacher_share * seconds, threads)
    corpora["taught"] = sound_pairs(taught, _side(corpora, [*_MAIN_TEXT, "europarl-narrow"], 1))
    corpora["taught"] = [pair for pair in corpora["taught"] if not sources.held_out.is_near(pair[1])]
    log.info("%s of the teacher's lines are sound.", f"{len(corpora['taught']):,}")

    _write_lines(folder / "back-translated.fr", french)
    for name in corpora:
        for side, language in enumerate(("en", "fr")):
            _write_lines(folder / f"{name}.{language}", _side(corpora, [name], side))

    log.info("Making the lexicon.")
    corpus = [pair for name in _LEXICON_TEXT for pair in corpora[name]]
    made = lexicon(corpus, linked_words(corpus), corpora["phrasebook"], list(synonyms()), (english, french))
    write_atomically(folder / LEXICON, made.model_dump_json())


def _peoples_pairs(sources: Sources, general: list[str]) -> Corpora:
    """The part of Europarl that is most like the general text has a weight of its own."""
    corpora = {name: sources.corpus(name) for name in CORPORA}
    europarl = most_general_first(corpora.pop("europarl"), general)
    cut = round(_BROAD_SHARE * len(europarl))
    valid = [pair for stem in _VALIDATION for pair in sources.pairs(stem)]
    valid += corpora["interface"][::_VALIDATION_LABELS]
    return corpora | {
        "europarl-broad": europarl[:cut],
        "europarl-narrow": europarl[cut:],
        "phrasebook": list(phrasebook()),
        "valid": [pair for pair in valid if len(pair[0].split()) >= _VALIDATION_WORDS],
    }


def _made_by_rule(corpora: Corpora, leg: Leg, sources: Sources) -> Corpora:
    random = Random(leg.number)
    sentences = (pair for name in (*_PLAIN_TEXT, "europarl-broad") for pair in corpora[name])
    short = (pair for pair in sentences if len(pair[0]) < _LONGEST_FRAME)
    words = [word for pair in corpora["phrasebook"] for word in pair if word.isalpha() and word.islower()]
    made = {
        "counted": counted_pairs(short, leg.counted // sources.every, random),
        "quantities": quantity_pairs(leg.quantities // sources.every, random),
        "names": name_pairs(leg.names // sources.every, [one for one in words if len(one) < 9], random),
    }
    return {
        name: [one for one in pairs if not sources.held_out.is_near(*one)] for name, pairs in made.items()
    }


def _modern(french: list[str], corpora: Corpora) -> list[str]:
    ranked = most_general_first([(line, "") for line in french], _side(corpora, _PLAIN_TEXT, 1))
    return [line for line, _ in ranked[: round(_MODERN_SHARE * len(ranked))]]


def _teachers_lines(english: list[str], corpora: Corpora, leg: Leg) -> list[str]:
    """The leg's own hand, best first. The rest follow, since the cache may hold an earlier leg's work."""
    english = list(dict.fromkeys(english))
    own = english[leg.number % leg.hands :: leg.hands]
    return list(dict.fromkeys(most_instructive_first(own, english, _side(corpora, _MAIN_TEXT, 0)) + english))


def _taught(name: str, lines: list[str], seconds: float, threads: int) -> list[Pair]:
    """As many of the lines as the time allows, in their order. Training finds them again in the cache."""
    end, text = monotonic() + seconds, UnpairedText(Path("the unpaired English"), [], "en", lines)
    (lesson,) = plan_lessons(load_model(name), text, [("en", "fr")])
    return list(taught_pairs(lesson, threads, has_time=lambda: monotonic() < end, progress=True))


def _side(corpora: Corpora, names: list[str], side: int) -> Iterator[str]:
    return (pair[side] for name in names for pair in corpora[name])


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    write_atomically(path, "".join(f"{line}\n" for line in lines))
