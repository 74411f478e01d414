"""Make `starter`: python scripts/starter/make.py --data DIR --work DIR --time 2h [--init MODEL]

The model is trained in legs, each of which ends in a usable model. The first starts from nothing, and
a later one names the last with --init, which is grown if it is smaller than the recipe's network.
A leg that was stopped goes on when its command is repeated.
"""

import argparse
import logging
import tomllib
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import Any

from grow import grown
from lexicon import lexicon, linked_words
from phrasebook import phrasebook, synonyms
from relevance import most_general_first
from sift import sound_pairs
from tidy import tidy_pair

import dragoman
from dragoman.corpus.reader import open_corpus
from dragoman.files import write_atomically
from dragoman.machine import thread_count
from dragoman.models.folder import CONFIG, LEXICON, save_model, write_record
from dragoman.models.loading import load_model
from dragoman.networks.config import TransformerConfig
from dragoman.text.subwords import learn_vocabulary
from dragoman.training.data.teacher import plan_lessons, taught_pairs
from dragoman.training.data.unpaired import UnpairedText, read_unpaired

RECIPE = Path(__file__).with_name("recipe.toml")
VOCABULARY_SAMPLE = 0.1  # Of the text that a leg shows.
BROAD_SHARE = 0.35  # Of Europarl.
BEAM = 2  # A student of a teacher gains little from a wider one.
TEACHER = "google-t5/t5-small"
CORPORA = {
    "europarl": ["europarl/train", "europarl/more", "europarl-old/train"],
    "tatoeba": ["tatoeba-fr/train"],
    "general": ["general-fr/train"],
    "manuals": ["manuals-fr/train"],
    "libreoffice": ["libreoffice-fr/train"],
    "canada-law": ["canada-law/train"],
}
# A word's first uses settle its translation, so everyday text leads.
LEXICON_TEXT = ["tatoeba", "general", "unpaired", "europarl", "manuals", "libreoffice", "canada-law"]
VALIDATION = ["newstest/valid", "tatoeba-fr/valid", "europarl/valid"]
VALIDATION_WORDS = 4  # Validation pairs are kept out of training, which must not lose "Yes." and "Thank you."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="The corpora: see docs/development.md.")
    parser.add_argument("--work", type=Path, required=True, help="A folder for the tidied text and the legs.")
    parser.add_argument("--time", required=True, help="The leg's budget, once the teacher has finished.")
    parser.add_argument("--leg", type=int, default=1)
    parser.add_argument("--init", help="The model of the leg before: its folder, or starter.")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")

    work, recipe = options.work, tomllib.loads(RECIPE.read_text())
    corpora = [tidied(work / name, [options.data / one for one in parts]) for name, parts in CORPORA.items()]
    corpora.append(written(work / "phrasebook", phrasebook()))
    general = read_unpaired(options.data / "general-mono" / "train.en.xz", ["en"], None)
    taught = sifted(work / "unpaired", general, corpora, thread_count(options.threads))
    corpora[:1] = divided(corpora[0], general)
    init = options.init and fitted(options.init, work / f"grown-{options.leg}", recipe, [*corpora, taught])
    fixed = ("network", "vocabulary") if init else ()
    result = dragoman.train(
        corpora,
        work / f"leg-{options.leg}",
        "en",
        "fr",
        both_ways=True,
        teacher=TEACHER,
        mono=taught.with_suffix(".en"),
        valid=tidied(work / "valid", [options.data / part for part in VALIDATION], VALIDATION_WORDS),
        init=init,
        time=options.time,
        threads=options.threads,
        seed=options.leg,  # Each leg draws other pairs from the large corpora.
        settings={key: table for key, table in recipe.items() if key not in fixed} | {"network.dropout": 0},
    )
    write_record(result.folder / CONFIG, load_model(result.folder).config.model_copy(update={"beam": BEAM}))
    write_atomically(result.folder / LEXICON, lexicon_in(work).read_bytes())


def lexicon_in(work: Path) -> Path:
    if not (work / LEXICON).exists():
        corpus = [pair for name in LEXICON_TEXT for pair in pairs_of(work / name)]
        made = lexicon(corpus, linked_words(corpus), list(phrasebook()), list(synonyms()))
        write_atomically(work / LEXICON, made.model_dump_json())
    return work / LEXICON


def tidied(stem: Path, parts: list[Path], fewest_words: int = 0) -> Path:
    if not stem.with_suffix(".fr").exists():
        pairs = (tidy_pair(pair.source, pair.target) for pair in open_corpus(parts, "en", "fr"))
        written(stem, (pair for pair in pairs if pair and len(pair[0].split()) >= fewest_words))
    return stem


def written(stem: Path, pairs: Iterable[tuple[str, str]]) -> Path:
    for suffix, lines in zip((".en", ".fr"), zip(*pairs, strict=True), strict=True):
        write_atomically(stem.with_suffix(suffix), "\n".join(lines) + "\n")
    return stem


def side(stem: Path, language: str) -> list[str]:
    return stem.with_suffix(f".{language}").read_text(encoding="utf-8").split("\n")[:-1]


def pairs_of(stem: Path) -> list[tuple[str, str]]:
    return list(zip(side(stem, "en"), side(stem, "fr"), strict=True))


def sifted(stem: Path, general: UnpairedText, corpora: list[Path], threads: int) -> Path:
    """The lines that the teacher translates soundly. Training finds their translations in the cache."""
    if not stem.with_suffix(".fr").exists():
        teacher = load_model(TEACHER)
        (lesson,) = plan_lessons(teacher, general, [("en", "fr")])
        pairs = list(taught_pairs(teacher, lesson, threads, has_time=lambda: True, progress=True))
        written(stem, sound_pairs(pairs, (line for one in corpora for line in side(one, "fr"))))
    return stem


def divided(stem: Path, general: UnpairedText) -> list[Path]:
    """The part of a corpus that is most like the general text, and the rest: each has its own weight."""
    broad, narrow = (stem.with_name(f"{stem.name}-{part}") for part in ("broad", "narrow"))
    if not narrow.with_suffix(".fr").exists():
        pairs = most_general_first(pairs_of(stem), general.sentences)
        cut = round(BROAD_SHARE * len(pairs))
        written(broad, pairs[:cut])
        written(narrow, pairs[cut:])
    return [broad, narrow]


def fitted(init: str, folder: Path, recipe: dict[str, Any], corpora: list[Path]) -> str | Path:
    """The initial model, with the recipe's network and, if it must grow, a new vocabulary."""
    model = load_model(init)
    network = TransformerConfig(**model.config.network.model_dump() | recipe["network"])
    if network == model.config.network:
        return init
    if not folder.exists():
        random, sample = Random(1), []
        for stem in corpora:
            lines = side(stem, "en") + side(stem, "fr")
            sample += random.choices(
                lines, k=round(VOCABULARY_SAMPLE * recipe["weights"][stem.name] * len(lines))
            )
        save_model(grown(model, network, learn_vocabulary(sample, recipe["vocabulary"]["size"])), folder)
    return folder


if __name__ == "__main__":
    main()
