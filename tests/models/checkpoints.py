"""Randomly initialised Hugging Face checkpoints, saved as real ones are."""

import io
import json
import random

import sentencepiece
import torch
from safetensors.torch import save_file
from sentencepiece import sentencepiece_model_pb2
from transformers import (
    M2M100Config,
    M2M100ForConditionalGeneration,
    M2M100Tokenizer,
    MarianConfig,
    MarianMTModel,
    NllbTokenizer,
    T5Config,
    T5ForConditionalGeneration,
)
from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES as NLLB_LANGUAGES

from tests.tiny import PAIRS

BART_SIZES = {
    f"{side}_{name}": size
    for side in ("encoder", "decoder")
    for name, size in (("layers", 2), ("attention_heads", 4), ("ffn_dim", 40))
}
FAIRSEQ_SPECIALS = ["<s>", "<pad>", "</s>", "<unk>"]


def cutter(texts, size=70, **options):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts),
        model_writer=model,
        vocab_size=size,
        hard_vocab_limit=False,
        character_coverage=1.0,
        minloglevel=2,
        **options,
    )
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return model.getvalue(), [processor.id_to_piece(number) for number in range(len(processor))]


def shaken(model):
    torch.manual_seed(0)
    with torch.no_grad():
        for name, weight in model.named_parameters():
            if "embed_positions" not in name:
                weight += 0.2 * torch.randn_like(weight)
    return model.eval()


def listing(pieces, end_id):
    """Ids that have nothing to do with SentencePiece's, with the padding token last."""
    pieces = sorted(set(pieces) - {"<s>", "</s>"})
    random.Random(0).shuffle(pieces)
    pieces.insert(end_id, "</s>")
    return {piece: number for number, piece in enumerate([*pieces, "<pad>"])}


def save_marian(
    folder,
    file="safetensors",
    separate=False,
    end_id=0,
    tags=(),
    half=False,
    start_is_zero=True,
    drop=(),
    stale_head=False,
    **settings,
):
    folder.mkdir(parents=True)
    (source_model, source), (target_model, target) = (cutter(side) for side in zip(*PAIRS, strict=True))
    (folder / "source.spm").write_bytes(source_model)
    (folder / "target.spm").write_bytes(target_model)
    source_ids = listing([*source, *tags, *([] if separate else target)], end_id)
    target_ids = listing(target, end_id) if separate else source_ids
    (folder / "vocab.json").write_text(json.dumps(source_ids))
    if separate:
        (folder / "target_vocab.json").write_text(json.dumps(target_ids))
    languages = {"source_lang": "en", "target_lang": "roa" if tags else "fr", "separate_vocabs": separate}
    (folder / "tokenizer_config.json").write_text(json.dumps(languages))

    pad = target_ids["<pad>"]
    config = MarianConfig(
        vocab_size=len(source_ids),
        decoder_vocab_size=len(target_ids),
        max_position_embeddings=512,
        share_encoder_decoder_embeddings=not separate,
        pad_token_id=min(pad, len(source_ids) - 1),
        decoder_start_token_id=pad,
        eos_token_id=end_id,
        forced_eos_token_id=None,
        **BART_SIZES | {"d_model": 32, "activation_function": "swish", "scale_embedding": True} | settings,
    )
    model = shaken(MarianMTModel(config))
    with torch.no_grad():
        model.final_logits_bias.normal_()
        if start_is_zero:
            model.model.decoder.embed_tokens.weight[pad] = 0
    if half:
        model = model.half().float()
    config.save_pretrained(folder)
    tensors = {
        name: tensor for name, tensor in model.state_dict().items() if not any(part in name for part in drop)
    }
    if stale_head:
        tensors["lm_head.weight"] = torch.randn_like(tensors["lm_head.weight"])
    save_tensors({name: tensor.half() if half else tensor for name, tensor in tensors.items()}, folder, file)
    return model


def save_t5(folder, file="safetensors", **settings):
    folder.mkdir(parents=True)
    texts = [side for pair in PAIRS for side in pair] + ["translate English to French:"]
    proto, pieces = cutter(texts, pad_id=0, eos_id=1, unk_id=2, bos_id=-1)
    (folder / "spiece.model").write_bytes(proto)
    sizes = {"d_model": 32, "d_kv": 6, "d_ff": 40, "num_layers": 3, "num_decoder_layers": 2, "num_heads": 8}
    config = T5Config(vocab_size=len(pieces) + 5, decoder_start_token_id=0, **sizes, **settings)
    model = T5ForConditionalGeneration(config)
    if settings.get("tie_word_embeddings") is False:
        model.lm_head.weight = torch.nn.Parameter(torch.randn_like(model.lm_head.weight) / 5)
    shaken(model).config.save_pretrained(folder)
    for name, weight in model.state_dict().items():
        if name.endswith(".q.weight"):  # T5 does not scale its scores, and learns small queries instead.
            weight /= 4
    stray = {"decoder.block.0.layer.1.EncDecAttention.relative_attention_bias.weight": torch.randn(32, 8)}
    save_tensors(model.state_dict() | stray, folder, file)
    return model


def save_m2m_100(folder, file="zip", drop=()):
    """As facebook/m2m100_418M: ids by vocab.json, then 100 tags and 8 spare rows that no file lists."""
    pieces = _save_fairseq_cutter(folder)
    random.Random(0).shuffle(pieces)
    ids = {piece: number for number, piece in enumerate(FAIRSEQ_SPECIALS + pieces)}
    (folder / "vocab.json").write_text(json.dumps(ids))
    tokenizer = M2M100Tokenizer(str(folder / "vocab.json"), str(folder / "sentencepiece.bpe.model"))
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "M2M100Tokenizer"}))
    return _save_fairseq_network(folder, len(ids) + 108, file, drop), tokenizer


def save_nllb(folder, file="zip", keep_cutter=True):
    """As facebook/nllb-200-distilled-600M: SentencePiece's ids plus one, 202 tags, a mask and spare rows."""
    ids = {piece: number for number, piece in enumerate(FAIRSEQ_SPECIALS + _save_fairseq_cutter(folder))}
    halves = [(piece[:at], piece[at:]) for piece in ids for at in range(1, len(piece))]
    ids |= {piece: number for number, piece in enumerate([*NLLB_LANGUAGES, "<mask>"], len(ids))}
    proto = sentencepiece_model_pb2.ModelProto.FromString((folder / "sentencepiece.bpe.model").read_bytes())
    tokenizer = NllbTokenizer(
        vocab=ids,
        merges=[(left, right) for left, right in halves if left in ids and right in ids],
        _spm_precompiled_charsmap=proto.normalizer_spec.precompiled_charsmap,
    )
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "NllbTokenizer"}))
    if not keep_cutter:
        (folder / "sentencepiece.bpe.model").unlink()
    return _save_fairseq_network(folder, len(ids) + 2, file), tokenizer


def _save_fairseq_cutter(folder):
    folder.mkdir(parents=True)
    proto, pieces = cutter([side for pair in PAIRS for side in pair], size=120, model_type="bpe")
    (folder / "sentencepiece.bpe.model").write_bytes(proto)
    return pieces[3:]


def _save_fairseq_network(folder, rows, file, drop=()):
    torch.manual_seed(0)
    model = shaken(M2M100ForConditionalGeneration(M2M100Config(vocab_size=rows, d_model=32, **BART_SIZES)))
    model.config.save_pretrained(folder)
    tensors = {
        name: one for name, one in model.state_dict().items() if not any(part in name for part in drop)
    }
    save_tensors(tensors, folder, file)
    return model


def save_tensors(tensors, folder, file):
    if file in ("zip", "stream"):
        torch.save(tensors, folder / "pytorch_model.bin", _use_new_zipfile_serialization=file == "zip")
        return
    tensors = {name: tensor.clone() for name, tensor in tensors.items()}
    if file == "safetensors":
        save_file(tensors, folder / "model.safetensors")
        return
    parts = {name: f"model-{number % 2}.safetensors" for number, name in enumerate(tensors)}
    for part in set(parts.values()):
        save_file({name: tensor for name, tensor in tensors.items() if parts[name] == part}, folder / part)
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": parts}))
