"""A model whose answers are kept on disk, so that fitting and measuring can be repeated in seconds."""

import pickle

from common import RUNS

from dragoman.engines.choice import open_engine
from dragoman.files import write_atomically
from dragoman.models.loading import load_model


class Remembering:
    """An engine that keeps its answers in `benchmarks/runs`, so that a second run needs no model."""

    def __init__(self, model):
        self._engine = open_engine(model)
        self.name = self._engine.name
        # The weights' own answer tells one model from another of the same name.
        ids = model.source.encode("A test.")
        mark = self._engine.score([model.frame().source(ids)], [model.target.encode("Un test.")])[0].sum()
        self._file = RUNS / "answers" / f"{model.name.replace('/', '-')}{mark:.3f}.pickle"
        self._answers = pickle.loads(self._file.read_bytes()) if self._file.exists() else {}

    def score(self, sources, targets):
        return self._ask("score", self._engine.score, sources, targets)

    def attend(self, sources, targets):
        return self._ask("attend", self._engine.attend, sources, targets)

    def predict(self, sources, targets):
        return self._engine.predict(sources, targets)

    def search(self, sources, search, attention=False, prefix=(), beginnings=()):
        def run(sources, begun):
            return self._engine.search(sources, search, attention, prefix, begun)

        return self._ask((search, attention, tuple(prefix)), run, sources, beginnings or [[]] * len(sources))

    def _ask(self, question, run, sources, targets):
        keys = [(question, tuple(a), tuple(b)) for a, b in zip(sources, targets, strict=True)]
        if new := [key for key in dict.fromkeys(keys) if key not in self._answers]:
            found = run([list(key[1]) for key in new], [list(key[2]) for key in new])
            self._answers.update(zip(new, found, strict=True))
            self._file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._file, pickle.dumps(self._answers))
        return [self._answers[key] for key in keys]


def remembering(name, target):
    """The model, its direction from English, and its engine."""
    model = load_model(name)
    return model, model.direction("en", target), Remembering(model)
