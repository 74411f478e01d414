"""The peers' own translate command: lines in, lines out. It imports nothing of Dragoman.

Every peer cuts text with SentencePiece, since `AutoTokenizer` takes seconds to import.
"""

import argparse
import sys
import time
from collections.abc import Callable

from sentencepiece import SentencePieceProcessor

Translate = Callable[[list[str]], list[str]]
MOST_TOKENS = 256


def set_length(source_tokens: int) -> int:
    """What a model with random weights is made to write: a fifth more than its source, as French has.

    CTranslate2 takes one length for a whole call, so lengths come in steps, which keeps its batches full.
    """
    return 8 * max(1, round(1.2 * source_tokens / 8))


def with_ctranslate2(options: argparse.Namespace, cutter: SentencePieceProcessor) -> Translate:
    """It sorts a call's sentences by length itself."""
    import ctranslate2

    threads = {"inter_threads": options.replicas, "intra_threads": options.threads}
    translator = ctranslate2.Translator(options.model, compute_type="int8", **threads)
    search = {"beam_size": options.beam, "max_batch_size": options.batch, "batch_type": "tokens"}

    def cut(texts: list[str]) -> list[list[str]]:
        return [[*pieces, "</s>"] for pieces in cutter.encode(texts, out_type=str)]

    def translate(texts: list[str]) -> list[str]:
        results = translator.translate_batch(cut(texts), max_decoding_length=MOST_TOKENS, **search)
        return [cutter.decode([p for p in one.hypotheses[0] if "extra_id" not in p]) for one in results]

    def write_set_lengths(texts: list[str]) -> list[str]:
        sources, found = cut(texts), {}
        lengths = [set_length(len(source)) for source in sources]
        for length in sorted(set(lengths), reverse=True):
            rows = [row for row, own in enumerate(lengths) if own == length]
            some = [sources[row] for row in rows]
            results = translator.translate_batch(
                some, max_decoding_length=length, asynchronous=True, **search
            )
            found.update(zip(rows, results, strict=True))
        return [" ".join(found[row].result().hypotheses[0]) for row in range(len(texts))]

    return write_set_lengths if options.set_lengths else translate


def with_transformers(options: argparse.Namespace, cutter: SentencePieceProcessor) -> Translate:
    import torch
    from torch.nn.utils.rnn import pad_sequence
    from transformers import AutoModelForSeq2SeqLM

    model = AutoModelForSeq2SeqLM.from_pretrained(options.model).eval().to(options.device)
    search = {"num_beams": options.beam, "early_stopping": options.beam > 1}

    def translate(texts: list[str]) -> list[str]:
        sources = [torch.tensor([*ids, cutter.eos_id()]) for ids in cutter.encode(texts)]
        order, found = sorted(range(len(texts)), key=lambda row: len(sources[row])), {}
        for rows in (order[start : start + options.batch] for start in range(0, len(order), options.batch)):
            ids = pad_sequence([sources[row] for row in rows], batch_first=True, padding_value=-1)
            ids, limit = ids.to(options.device), min(MOST_TOKENS, 3 * ids.size(1) + 16)
            output = model.generate(ids.clamp(min=0), attention_mask=ids >= 0, max_new_tokens=limit, **search)
            found.update(zip(rows, output.tolist(), strict=True))
        return [cutter.decode([i for i in found[row] if i < len(cutter)]) for row in range(len(texts))]

    return translate


def answer(translate: Translate, one_by_one: bool, prompt: str = "") -> None:
    """Prints a line for each of standard input: its translation, or the seconds that it took alone."""
    lines = [prompt + line for line in sys.stdin.read().removesuffix("\n").split("\n")]
    if not one_by_one:
        print("\n".join(translate(lines)))
        return
    translate([f"{prompt}This sentence warms the process."])
    for line in lines:
        started = time.perf_counter()
        translate([line])
        print(time.perf_counter() - started)


def main() -> None:
    peers = {"ctranslate2": with_ctranslate2, "transformers": with_transformers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("model", help="a folder in the peer's format")
    parser.add_argument("pieces", help="a SentencePiece model")
    parser.add_argument("--prompt", default="")
    parser.add_argument("--beam", type=int, required=True)
    parser.add_argument("--batch", type=int, required=True, help="tokens, or for transformers lines")
    parser.add_argument("--replicas", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1, help="of each replica")
    parser.add_argument("--device", default="cpu", help="for transformers")
    parser.add_argument("--set-lengths", action="store_true", help="print pieces, as many as set_length says")
    parser.add_argument("--one-by-one", action="store_true")
    options = parser.parse_args()
    translate = peers[options.peer](options, SentencePieceProcessor(options.pieces))
    answer(translate, options.one_by_one, options.prompt)


if __name__ == "__main__":
    main()
