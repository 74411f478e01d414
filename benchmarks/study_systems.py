"""The models of the study: what each is trained on, and its translations of the test set."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from common import kept, read_side
from training_runs import train_and_score

from dragoman import Translator
from dragoman.evaluation.scores import measure
from dragoman.models.loading import load_model

FIXED, BAHDANAU, WITH_SELF, TRANSFORMER = (
    "Fixed vector",
    "Bahdanau",
    "Bahdanau + self-attention",
    "Transformer",
)
ARCHITECTURES = {
    FIXED: ("--arch", "seq2seq"),
    BAHDANAU: ("--arch", "bahdanau"),
    WITH_SELF: ("--arch", "bahdanau", "--set", "network.self_attention=both"),
    TRANSFORMER: ("--arch", "transformer"),
}
DIRECTIONS = {
    "French to English": ("tatoeba-fr", "fr", "en"),
    "English to Hebrew": ("tatoeba-he", "en", "he"),
    "English to Nepali": ("nepali", "en", "ne"),
}
DIRECTION_SHARE = 0.4  # Of an architecture's budget.


@dataclass(frozen=True)
class System:
    """One model, trained on one core. Its run and its translations are kept beside `folder`."""

    name: str
    folder: Path
    corpus: Path
    source: str
    target: str
    options: tuple[str, ...]

    def run(self):
        languages = {"source": self.source, "target": self.target}
        return train_and_score(self.folder, self.corpus, *self.options, **languages, split=None, threads=1)

    def translator(self):
        return Translator.load(self.folder, threads=1)

    def translations(self):
        """The bare output, since the guards would cut long sentences into clauses."""

        def work():
            self.run()
            return [
                one.translation
                for one in self.translator().translate_detailed(self.sources, raw=True, confidence=False)
            ]

        return kept(self.folder.with_name(self.folder.name + ".test.json"), work)

    @cached_property
    def model(self):
        return load_model(self.folder)

    @cached_property
    def sources(self):
        return read_side(self.corpus / f"test.{self.source}")

    @cached_property
    def references(self):
        return read_side(self.corpus / f"test.{self.target}")

    @cached_property
    def scores(self):
        """BLEU and chrF."""
        return measure(self.translations(), self.references, self.target)


def architectures(data, results, minutes):
    budget = "--preset", "small", "--time", f"{round(60 * minutes)}s"
    return {
        name: System(name, results / slug(name), data / "europarl", "en", "fr", (*options, *budget))
        for name, options in ARCHITECTURES.items()
    }


def directions(data, results, minutes):
    budget = "--time", f"{round(60 * minutes * DIRECTION_SHARE)}s"
    return {
        name: System(name, results / slug(name), data / corpus, source, target, budget)
        for name, (corpus, source, target) in DIRECTIONS.items()
    }


def slug(name):
    return "-".join(name.replace("+", "").lower().split())
