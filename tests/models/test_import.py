"""Imported checkpoints against `transformers`."""

import json
import shutil

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file, save_file
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, MarianTokenizer

import dragoman
from dragoman.engines.native.engine import NativeEngine
from dragoman.engines.request import Request, Search
from dragoman.engines.torch_engine import TorchEngine
from dragoman.errors import DragomanError
from dragoman.models.hub import Unavailable
from dragoman.models.loading import load_model
from tests.models.checkpoints import save_marian, save_t5
from tests.tiny import PAIRS, assert_near_in_int8, inspected

MARIAN_LAYOUTS = {
    "plain": {},
    "only the shared table": {"drop": ("embed_positions", "embed_tokens", "lm_head")},
    "a stale head": {"stale_head": True},
    "zip pickle in fp16": {"file": "zip", "half": True},
    "old pickle": {"file": "stream"},
    "shards": {"file": "shards"},
    "separate vocabularies": {"separate": True},
    "untied head": {"tie_word_embeddings": False},
    "end is not 0": {"end_id": 7},
    "language tags": {"tags": (">>fra<<", ">>spa<<")},
    "a trained start row": {"start_is_zero": False},
    "relu, unscaled": {"activation_function": "relu", "scale_embedding": False},
}
T5_LAYOUTS = {
    "original": {},
    "v1.1": {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False, "file": "zip"},
}


def assert_same_network(model, reference, sources, targets, pad=None):
    """`pad` is Marian's last row, which Dragoman leaves out."""
    plain, fast = TorchEngine(model, 1), NativeEngine(model, 1)
    start = reference.config.decoder_start_token_id
    for source, target in zip(sources, targets, strict=True):
        with torch.no_grad():
            logits = reference(
                torch.tensor([source]), decoder_input_ids=torch.tensor([[start, *target]])
            ).logits
        expected = logits[0, :, :pad].log_softmax(-1).numpy()
        np.testing.assert_allclose(inspected(plain, source, target).log_probabilities, expected, atol=3e-3)
        assert_near_in_int8(inspected(fast, source, target).log_probabilities, expected)

    banned = {"bad_words_ids": [[start]]} if pad else {}
    greedy = reference.generate(
        torch.tensor(sources[:1]), num_beams=1, max_new_tokens=12, min_new_tokens=1, **banned
    )
    [[found]] = plain.search([Request(sources[0])], Search(beam=1))
    assert [*found.ids, model.target.end][:12] == greedy[0, 1:].tolist()


def own_ids(model, pairs):
    lead = model.frame(model.direction("en", "fr")).lead
    sources = [[*lead, *model.source.encode(source), model.source.end] for source, _ in pairs]
    return sources, [model.target.encode(target) for _, target in pairs]


@pytest.mark.filterwarnings("ignore:Recommended")
@pytest.mark.parametrize("layout", MARIAN_LAYOUTS)
def test_marian(tmp_path, layout):
    reference = save_marian(tmp_path / "m", **MARIAN_LAYOUTS[layout])
    model, pairs = load_model(tmp_path / "m"), [*PAIRS[:2], ("Žižek waits.", "Merci.")]
    sources, targets = own_ids(model, pairs)

    tokenizer, tag = MarianTokenizer.from_pretrained(tmp_path / "m"), ">>fra<<" * (layout == "language tags")
    assert sources == tokenizer([tag + source for source, _ in pairs]).input_ids
    assert targets == [ids[:-1] for ids in tokenizer(text_target=[target for _, target in pairs]).input_ids]
    assert_same_network(model, reference, sources, targets, pad=-1)


@pytest.mark.parametrize("layout", T5_LAYOUTS)
def test_t5(tmp_path, layout):
    reference = save_t5(tmp_path / "m", **T5_LAYOUTS[layout])
    model = load_model(tmp_path / "m")
    long = " ".join(side for pair in PAIRS for side in pair)  # Reaches the far buckets of relative position.
    assert_same_network(model, reference, *own_ids(model, [PAIRS[0], (long, long)]))


def test_language_tags_are_validated_and_left_out_of_alignments(tmp_path):
    save_marian(tmp_path / "m", tags=(">>fra<<", ">>spa<<"))
    model = load_model(tmp_path / "m")
    assert model.source.pieces_of(model.frame(model.direction(None, "es-MX")).lead) == [">>spa<<"]
    with pytest.raises(DragomanError, match="Choose with target_language="):
        model.direction("en")
    with pytest.raises(DragomanError, match="does not cover en to de"):
        model.direction("en", "de")
    [alignment] = dragoman.Translator.load(tmp_path / "m", "en", "fr").align([("Thank", "Merci")])
    assert alignment.pairs == [(0, 0)]


def test_an_adapted_marian_keeps_its_start_vector_and_gains_pieces(tmp_path):
    save_marian(tmp_path / "m", separate=True, start_is_zero=False)
    (tmp_path / "c.tsv").write_text(
        "en\tne\n" + "".join(f"{'Thank you ' * n}\t{'धन्यवाद ' * n}\n" for n in range(1, 12))
    )
    dragoman.train(tmp_path / "c.tsv", tmp_path / "out", init=tmp_path / "m", steps=40, threads=1)
    before, after = load_model(tmp_path / "m"), load_model(tmp_path / "out")
    assert (before.target.can_spell("धन्यवाद"), after.target.can_spell("धन्यवाद")) == (False, True)
    assert after.source.pieces == before.source.pieces
    assert np.array_equal(before.read_weights()["start"], after.read_weights()["start"])
    assert "धन्यवाद" in dragoman.Translator.load(tmp_path / "out", "en", "ne").translate("Thank you", raw=True)


def test_another_architecture_is_refused_by_name(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    with pytest.raises(DragomanError, match="not supported: its architecture is gpt2"):
        load_model(tmp_path)


@pytest.mark.parametrize("file", ["config.json", "vocab.json", "source.spm", "model.safetensors"])
def test_a_damaged_checkpoint_names_its_file(tmp_path, cli, file):
    save_marian(tmp_path / "m")
    (tmp_path / "m" / file).write_bytes((tmp_path / "m" / file).read_bytes()[:101])
    refused = cli("translate", "-m", tmp_path / "m", "Thank you.")
    assert (refused.status, "damaged" in refused.err, file in refused.err) == (2, True, True)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["google-t5/t5-small", "google/flan-t5-small", "Helsinki-NLP/opus-mt-en-fr"])
def test_real_weights(name):
    try:
        model = load_model(name)
    except Unavailable as refusal:
        if "opus" not in name:
            raise
        pytest.skip(str(refusal))
    sources, targets = own_ids(model, PAIRS[:2])
    prompt = model.direction("en", "fr").prompt
    assert (
        sources == AutoTokenizer.from_pretrained(name)([prompt + source for source, _ in PAIRS[:2]]).input_ids
    )
    reference = AutoModelForSeq2SeqLM.from_pretrained(name).eval()
    assert_same_network(model, reference, sources, targets, pad=-1 if "opus" in name else None)


@pytest.mark.slow
def test_a_t5_saved_with_only_tokenizer_json_cuts_text_the_same(tmp_path):
    original = load_model("google-t5/t5-small")
    for file in ("config.json", "model.safetensors"):
        (tmp_path / file).symlink_to(original.files[0].parent / file)
    AutoTokenizer.from_pretrained("google-t5/t5-small").save_pretrained(tmp_path)
    (tmp_path / "spiece.model").unlink(missing_ok=True)
    text = "Dvořák’s ﬁnal œuvre… costs 10⁶ € 🎉"
    assert load_model(tmp_path).source.encode(text) == original.source.encode(text)


@pytest.mark.slow
def test_shipped_heads_follow_the_weights_and_not_the_name(tmp_path):
    public = load_model("google-t5/t5-small")
    copy = shutil.copytree(public.files[0].parent, tmp_path / "mine")
    assert load_model(copy).chosen_heads == public.chosen_heads is not None
    tensors = load_file(copy / "model.safetensors")
    tensors["decoder.final_layer_norm.weight"] *= 1.01
    save_file(tensors, copy / "model.safetensors")
    assert load_model(copy).chosen_heads is None
