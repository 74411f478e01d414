"""Dragoman's side of the two modes of peer_program.py that `dragoman translate` does not have."""

import argparse

from peer_program import Translate, answer, set_length

from dragoman import Translator
from dragoman.engines.choice import open_engine
from dragoman.engines.request import Request, Search
from dragoman.models.loading import load_model


def with_checks(name: str) -> Translate:
    translator = Translator.load(name, "en", "fr", device="cpu")
    return lambda texts: [one.translation for one in translator.translate_detailed(texts, confidence=False)]


def with_set_lengths(name: str) -> Translate:
    model = load_model(name)
    engine, frame = open_engine(model, "native"), model.frame()

    def translate(texts: list[str]) -> list[str]:
        sources = map(frame.source, model.source.encode_all(texts))
        requests = [Request(source, limit=set_length(len(source))) for source in sources]
        found = engine.search(requests, Search.checked(model=model))
        return [" ".join(model.target.pieces_of(best.ids)) for best, *_ in found]

    return translate


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--set-lengths", action="store_true")
    parser.add_argument("--one-by-one", action="store_true")
    options = parser.parse_args()
    answer((with_set_lengths if options.set_lengths else with_checks)(options.model), options.one_by_one)
