"""BLEU of an imported model in Dragoman and in `transformers`, at the same beam on the same lines."""

import argparse
import time
from pathlib import Path

from common import machine
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from dragoman import Translator
from dragoman.corpus.reader import open_corpus
from dragoman.evaluation.scores import corpus_scores
from dragoman.models.loading import load_model


def with_transformers(name, sources, beam):
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForSeq2SeqLM.from_pretrained(name)
    prompt = load_model(name).direction("en", "fr").prompt
    for start in range(0, len(sources), 8):
        batch = tokenizer(
            [prompt + text for text in sources[start : start + 8]], padding=True, return_tensors="pt"
        )
        ids = model.generate(**batch, num_beams=beam, max_new_tokens=300, early_stopping=True)
        yield from tokenizer.batch_decode(ids, skip_special_tokens=True)


def with_dragoman(name, sources, beam, raw):
    results = Translator.load(name, "en", "fr").translate_detailed(sources, beam=beam, raw=raw)
    return (result.translation for result in results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="google-t5/t5-small")
    parser.add_argument("--beam", type=int, default=4)
    parser.add_argument("--every", type=int, default=10, help="take every nth line of newstest/test")
    options = parser.parse_args()
    pairs = list(open_corpus(options.data / "newstest/test", "en", "fr"))[:: options.every]
    pairs.sort(key=lambda pair: len(pair.source))  # Even batches, so that transformers pads little.
    sources, references = [pair.source for pair in pairs], [pair.target for pair in pairs]
    print(f"{machine()}; {len(pairs)} lines")
    for name, translations in {
        "Dragoman": lambda: with_dragoman(options.model, sources, options.beam, raw=False),
        "Dragoman --raw": lambda: with_dragoman(options.model, sources, options.beam, raw=True),
        "transformers": lambda: with_transformers(options.model, sources, options.beam),
    }.items():
        started = time.perf_counter()
        scores = corpus_scores(list(translations()), references, "fr")
        print(
            f"{name}: BLEU {scores.bleu:.2f}, chrF {scores.chrf:.2f}, {time.perf_counter() - started:.0f} s",
            flush=True,
        )
