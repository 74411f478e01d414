"""The peers' own translate commands: lines in, lines out. Runs in a peer's environment, without Dragoman.

    translating_peers.py KIND FOLDER PIECES PROMPT BEAM [--latency]

PIECES is a SentencePiece model. Every peer gets that, since `AutoTokenizer` takes seconds to import.
`transformers` takes its device from PEER_DEVICE, and the lines of a batch from PEER_BATCH.
"""

import json
import os
import sys
import time
from pathlib import Path

from sentencepiece import SentencePieceProcessor

MOST_TOKENS = 256


def with_ctranslate2(folder, cutter, beam, tuned):
    """The quick start's options, but for a batch size, without which a file is one batch."""
    import ctranslate2

    if tuned:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        translator = ctranslate2.Translator(folder, compute_type="int8", inter_threads=cores, intra_threads=1)
        batching = {"max_batch_size": 1024, "batch_type": "tokens"}
    else:
        translator, batching = ctranslate2.Translator(folder), {"max_batch_size": 32}

    def translate(texts):
        sources = [[*pieces, "</s>"] for pieces in cutter.encode(texts, out_type=str)]
        results = translator.translate_batch(sources, beam_size=beam, **batching)
        return [cutter.decode([p for p in one.hypotheses[0] if "extra_id" not in p]) for one in results]

    return translate


def with_transformers(folder, cutter, beam):
    import torch
    from torch.nn.utils.rnn import pad_sequence
    from transformers import AutoModelForSeq2SeqLM

    own = (Path(folder) / "dragoman.json").exists()
    model = (as_t5(Path(folder)) if own else AutoModelForSeq2SeqLM.from_pretrained(folder)).eval()
    model.to(device := os.environ.get("PEER_DEVICE", "cpu"))

    batch = int(os.environ.get("PEER_BATCH", 32))

    def translate(texts):
        sources = [torch.tensor([*ids, cutter.eos_id()]) for ids in cutter.encode(texts)]
        order, found = sorted(range(len(texts)), key=lambda row: len(sources[row])), {}
        for rows in (order[start : start + batch] for start in range(0, len(order), batch)):
            ids = pad_sequence([sources[row] for row in rows], batch_first=True, padding_value=-1).to(device)
            limit = min(MOST_TOKENS, 3 * ids.size(1) + 16)
            options = {"num_beams": beam, "max_new_tokens": limit, "early_stopping": beam > 1}
            output = model.generate(ids.clamp(min=0), attention_mask=ids >= 0, **options).tolist()
            found.update(zip(rows, output, strict=True))
        return [cutter.decode([i for i in found[row] if i < len(cutter)]) for row in range(len(texts))]

    return translate


def as_t5(folder):
    """A preset's Transformer is T5 with layer norms, an output bias, and scales that fold into weights."""
    from safetensors.torch import load_file
    from torch import nn
    from transformers import T5Config, T5ForConditionalGeneration

    shape = json.loads((folder / "dragoman.json").read_text())["network"]
    weights, width, heads = load_file(folder / "weights.safetensors"), shape["width"], shape["heads"]
    table = weights["target_embedding.weight"]
    sizes = {"d_model": width, "d_kv": width // heads, "d_ff": shape["feed_forward"], "num_heads": heads}
    depths = {"num_layers": shape["encoder_layers"], "num_decoder_layers": shape["decoder_layers"]}
    ids = {"decoder_start_token_id": 1, "eos_token_id": 2, "pad_token_id": 2, "vocab_size": len(table)}
    model = T5ForConditionalGeneration(T5Config(**sizes, **depths, **ids))

    def layer(module, name, scale=1):
        module.load_state_dict({key: scale * weights[f"{name}.{key}"] for key in module.state_dict()})
        return module

    model.lm_head = nn.Linear(width, len(table))  # T5 scales its input by 1/√width, so this table is larger.
    model.lm_head.load_state_dict({"weight": table * width**0.5, "bias": weights["output_bias"]})
    for side, stack in (("encoder", model.encoder), ("decoder", model.decoder)):
        stack.embed_tokens = nn.Embedding.from_pretrained(table * width**0.5)
        stack.final_layer_norm = layer(nn.LayerNorm(width), f"{side}_norm")
        positions = stack.block[0].layer[0].SelfAttention.relative_attention_bias
        positions.load_state_dict({"weight": weights[f"{side}_positions.table"]})
        for number, block in enumerate(stack.block):
            name, (*attentions, feed) = f"{side}.{number}", block.layer
            for kind, sublayer in [*zip(("self", "cross"), attentions, strict=False), ("feed", feed)]:
                sublayer.layer_norm = layer(nn.LayerNorm(width), f"{name}.{kind}_residual.norm")
            for kind, sublayer in zip(("self", "cross"), attentions, strict=False):
                attention = sublayer.SelfAttention if kind == "self" else sublayer.EncDecAttention
                for part in ("query", "key", "value", "output"):
                    scale = sizes["d_kv"] ** -0.5 if part == "query" else 1
                    layer(getattr(attention, part[0]), f"{name}.{kind}_attention.{part}", scale)
            layer(feed.DenseReluDense.wi, f"{name}.feed_forward.hidden")
            layer(feed.DenseReluDense.wo, f"{name}.feed_forward.output")
    return model


def latencies(translate, lines):
    """Seconds for each line alone, after the first."""
    seconds = []
    for line in lines:
        started = time.perf_counter()
        translate([line])
        seconds.append(time.perf_counter() - started)
    return seconds[1:]


if __name__ == "__main__":
    kind, folder, pieces, prompt, beam, *latency = sys.argv[1:]
    shared = folder, SentencePieceProcessor(pieces), int(beam)
    translate = (
        with_transformers(*shared) if kind == "transformers" else with_ctranslate2(*shared, kind == "tuned")
    )
    lines = [prompt + line for line in sys.stdin.read().removesuffix("\n").split("\n")]
    print(json.dumps(latencies(translate, lines)) if latency else "\n".join(translate(lines)))
