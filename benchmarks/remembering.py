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
        self.name, self.has_threads = (
            self._engine.name,
            False,
        )  # One caller at a time, since each writes the file.
        # The weights' own answer tells one model from another of the same name.
        source = model.frame().source(model.source.encode("A test."))
        mark = self._engine.force([source], [model.target.encode("Un test.")])[0].log_probabilities.sum()
        self._file = RUNS / "answers" / f"{model.name.replace('/', '-')}{mark:.3f}.pickle"
        self._answers = pickle.loads(self._file.read_bytes()) if self._file.exists() else {}

    def search(self, requests, search):
        if any(one.hook for one in requests):  # What a function will do cannot be looked up.
            return self._engine.search(requests, search)
        return self._ask(search, requests, lambda new: self._engine.search(new, search))

    def force(self, sources, targets, states=False):
        if states:  # Too large to keep.
            return self._engine.force(sources, targets, states)
        pairs = list(zip(sources, targets, strict=True))
        return self._ask("force", pairs, lambda new: self._engine.force(*zip(*new, strict=True)))

    def predict(self, sources, targets):
        return self._engine.predict(sources, targets)

    def _ask(self, question, items, run):
        keys = [repr((question, item)) for item in items]
        if new := {key: item for key, item in zip(keys, items, strict=True) if key not in self._answers}:
            self._answers.update(zip(new, run(list(new.values())), strict=True))
            self._file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._file, pickle.dumps(self._answers))
        return [self._answers[key] for key in keys]


def remembering(name, target):
    """The model, its direction from English, and its engine."""
    model = load_model(name)
    return model, model.direction("en", target), Remembering(model)
