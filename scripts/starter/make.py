"""Make `starter`: python scripts/starter/make.py --data DIR --work DIR --init starter --leg N

The model is trained in legs, each of which ends in a usable model and needs nothing of the leg before
but its model. That is grown if it is smaller than the recipe's network. A leg's number chooses the lines
that the teacher translates. A leg that was stopped goes on when its command is repeated.
"""

import argparse
import logging
import sys
import tomllib
from pathlib import Path
from random import Random
from time import monotonic
from typing import Any

from grow import grown, larger_network
from leg_text import Leg, write_text
from sources import Sources

import dragoman
from dragoman.files import write_atomically
from dragoman.machine import thread_count
from dragoman.models.folder import CONFIG, LEXICON, save_model, write_record
from dragoman.models.loading import load_model
from dragoman.text.subwords import Vocabulary, learn_vocabulary
from dragoman.training.recipe.budget import format_duration, parse_duration

log = logging.getLogger(__name__)

VOCABULARY_SAMPLE = 0.2  # Of the text that a leg shows.
BEAM = 2  # A student of a teacher gains little from a wider one.
LAST_SECONDS = 30  # Of the budget, kept in case training overruns its own.
UNPAIRED = {"taught": "taught.en", "back-translated": "back-translated.fr"}


def main() -> None:
    started, options = monotonic(), arguments()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    recipe = tomllib.loads(options.recipe.read_text(encoding="utf-8"))
    leg, text = Leg(options.leg, **recipe.pop("leg")), options.work / f"text-{options.leg}"

    # Training resumes only under the budget that it began with, so that is kept with the text.
    if not (text / "seconds").exists():
        budget, model = parse_duration(options.time), options.init and load_model(options.init)
        network = model and larger_network(model, recipe["network"])  # First, since it may be refused.
        text.mkdir(parents=True, exist_ok=True)
        write_text(Sources(options.data, options.every), leg, text, budget, thread_count(options.threads))
        if model:
            cutter = cutter_for(model.target, text, recipe)
            if (network, cutter.sentencepiece) != (model.config.network, model.target.sentencepiece):
                save_model(grown(model, network, cutter), text / "grown")
        spent = monotonic() - started
        if (left := budget - spent - LAST_SECONDS) <= 0:
            sys.exit(f"Preparing the text took {format_duration(spent)}, which leaves no time to train.")
        write_atomically(text / "seconds", f"{left:.0f}\n")

    folder = train(options, leg, recipe, text)
    write_record(folder / CONFIG, load_model(folder).config.model_copy(update={"beam": BEAM}))
    write_atomically(folder / LEXICON, (text / LEXICON).read_bytes())
    log.info("The leg took %s.", format_duration(monotonic() - started))


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="The corpora: see docs/development.md.")
    parser.add_argument("--work", type=Path, required=True, help="A folder for each leg's text and model.")
    parser.add_argument("--leg", type=int, required=True, help="Its number, one more than the last one's.")
    parser.add_argument("--init", help="The model of the leg before: its folder, or starter.")
    parser.add_argument("--time", default="2h30m", help="The budget for all of the leg's work.")
    parser.add_argument("--recipe", type=Path, default=Path(__file__).with_name("recipe.toml"))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="Read one line in N, for a trial.")
    parser.add_argument("--threads", type=int)
    return parser.parse_args()


def cutter_for(old: Vocabulary, text: Path, recipe: dict[str, Any]) -> Vocabulary:
    """The old one, unless the recipe asks for another size."""
    size, random, sample = recipe["vocabulary"]["size"], Random(1), []
    if abs(size - len(old)) < size / 20:
        return Vocabulary(old.sentencepiece)
    for path in sorted([*text.glob("*.en"), *text.glob("*.fr")]):
        lines, weight = path.read_text(encoding="utf-8").split("\n")[:-1], recipe["weights"].get(path.stem, 0)
        sample += random.choices(lines, k=round(VOCABULARY_SAMPLE * weight * len(lines)))
    return learn_vocabulary(sample, size)


def train(options: argparse.Namespace, leg: Leg, recipe: dict[str, Any], text: Path) -> Path:
    init, weights = text / "grown" if (text / "grown").exists() else options.init, dict(recipe["weights"])
    # The French is back-translated by the initial model, which cannot do that with a new vocabulary.
    if not init or load_model(init).target.sentencepiece != load_model(options.init).target.sentencepiece:
        del weights["back-translated"]
    fixed = ("network", "vocabulary") if init else ()
    settings = {key: table for key, table in recipe.items() if key not in fixed}
    return dragoman.train(
        [text / name for name in weights if name not in UNPAIRED],
        options.work / f"leg-{leg.number}",
        "en",
        "fr",
        both_ways=True,
        teacher=leg.teacher,
        mono=[text / file for name, file in UNPAIRED.items() if name in weights],
        valid=text / "valid",
        init=init,
        time=float((text / "seconds").read_text()),
        threads=options.threads,
        seed=leg.number,  # Each leg draws other pairs from the large corpora.
        settings=settings | {"weights": weights, "network.dropout": 0},
    ).folder


if __name__ == "__main__":
    try:
        main()
    except dragoman.DragomanError as error:
        sys.exit(f"error: {error}")
