"""M2M-100 and NLLB against `transformers`, and their forced token in all that uses a model."""

import base64
import json
import re
from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.models.m2m_100.tokenization_m2m_100 import FAIRSEQ_LANGUAGE_CODES

import dragoman
from dragoman.alignment.heads import every_head
from dragoman.engines.directed import DirectedEngine
from dragoman.engines.native.engine import NativeEngine
from dragoman.engines.request import Request, Search
from dragoman.engines.torch_engine import TorchEngine
from dragoman.errors import DragomanError
from dragoman.models.hub import Unavailable
from dragoman.models.loading import load_model
from dragoman.training.data.batches import Batches
from dragoman.training.data.mixture import Section
from dragoman.training.data.store import TokenStore, write_store
from tests.models.checkpoints import NLLB_LANGUAGES, save_m2m_100, save_nllb
from tests.tiny import PAIRS, assert_near_in_int8, inspected

M2M_100, NLLB = ("en", "fr"), ("eng_Latn", "fra_Latn")
LAYOUTS = {
    "M2M-100": (save_m2m_100, {}, M2M_100),
    "M2M-100, one table": (
        save_m2m_100,
        {"file": "safetensors", "drop": ("embed_tokens", "lm_head")},
        M2M_100,
    ),
    "NLLB": (save_nllb, {}, NLLB),
    "NLLB, tokenizer.json alone": (save_nllb, {"file": "shards", "keep_cutter": False}, NLLB),
}
SOURCE, TARGET = PAIRS[0]


@pytest.fixture(scope="module")
def nllb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nllb") / "m"
    reference, _ = save_nllb(folder)
    return folder, reference.eval()


def assert_same(model, reference, tokenizer, names, pairs):
    frame = model.frame(model.direction("en", "fr"))
    tokenizer.src_lang, tokenizer.tgt_lang = names
    plain, fast = TorchEngine(model, 1), NativeEngine(model, 1)
    for text, translation in pairs:
        source, target = frame.source(model.source.encode(text)), model.target.encode(translation)
        theirs = tokenizer(text, text_target=translation, return_tensors="pt")
        assert source == theirs.input_ids[0].tolist()
        assert frame.decoder_outputs(frame.target(target)) == theirs.labels[0].tolist()

        with torch.no_grad():
            expected = reference(**theirs).logits[0].log_softmax(-1).numpy()
        found = inspected(plain, source, frame.target(target)).log_probabilities
        np.testing.assert_allclose(found, expected, atol=3e-3)
        assert_near_in_int8(inspected(fast, source, frame.target(target)).log_probabilities, expected)
        own = expected[range(len(expected)), theirs.labels[0]][1:]
        greedy = reference.generate(
            theirs.input_ids,
            forced_bos_token_id=frame.forced[0],
            num_beams=1,
            max_new_tokens=13,
            min_new_tokens=2,
        )
        engine = DirectedEngine(plain, frame)
        np.testing.assert_allclose(engine.force([source], [target])[0].log_probabilities, own, atol=2e-2)
        [[best]] = engine.search([Request(source)], Search(beam=1))
        assert frame.decoder_outputs(best.ids)[:12] == greedy[0, 2:].tolist()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_equal_to_transformers(tmp_path, layout):
    save, options, names = LAYOUTS[layout]
    reference, tokenizer = save(tmp_path / "m", **options)
    pairs = [*PAIRS[:2], ("Žižek ﬁnds…", "Merci.")]
    assert_same(load_model(tmp_path / "m"), reference, tokenizer, names, pairs)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "names"), [("facebook/m2m100_418M", M2M_100), ("facebook/nllb-200-distilled-600M", NLLB)]
)
def test_real_weights(name, names):
    try:
        model = load_model(name)
    except Unavailable as refusal:
        pytest.skip(str(refusal))
    reference = AutoModelForSeq2SeqLM.from_pretrained(name).eval()
    assert_same(model, reference, AutoTokenizer.from_pretrained(name), names, PAIRS[:2])


def test_each_language_of_m2m_100_has_the_id_that_transformers_gives_it(tmp_path):
    _, tokenizer = save_m2m_100(tmp_path / "m")
    model = load_model(tmp_path / "m")
    for name in set(FAIRSEQ_LANGUAGE_CODES["m2m100"]) - {"en"}:
        assert model.frame(model.direction("en", name)).forced == (tokenizer.get_lang_id(name),)
    assert model.direction("nso", "nb").tag == ">>ns<<"
    assert model.config.licence is None


def test_each_tag_of_nllb_can_be_asked_for_by_its_own_name(nllb):
    model = load_model(nllb[0])
    assert len(model.config.language_tags) == len(NLLB_LANGUAGES)
    for name in set(NLLB_LANGUAGES) - {"eng_Latn"}:
        assert model.direction("en", name).target_tag == f">>{name}<<"


def test_codes_find_their_tags(nllb):
    wanted = """
        zh:zho_Hans zh-TW:zho_Hant zh-Hant:zho_Hant cmn:zho_Hans yue:yue_Hant pt-BR:por_Latn ar:arb_Arab
        ar-EG:arb_Arab arz:arz_Arab fa:pes_Arab fa-AF:prs_Arab ne:npi_Deva he:heb_Hebr iw:heb_Hebr no:nob_Latn
        nn:nno_Latn ko-KR:kor_Hang ja:jpn_Jpan sr:srp_Cyrl tl:tgl_Latn ms:zsm_Latn sw:swh_Latn ps:pbt_Arab
        ks:kas_Arab ks-Deva:kas_Deva ace:ace_Latn az:azj_Latn uz:uzn_Latn mn:khk_Cyrl lv:lvs_Latn sq:als_Latn
        ak:aka_Latn tw:twi_Latn id:ind_Latn ku:kmr_Latn yi:ydd_Hebr om:gaz_Latn mg:plt_Latn or:ory_Orya"""
    model, names = load_model(nllb[0]), dict(pair.split(":") for pair in wanted.split())
    assert {code: model.direction("en", code).target_tag[2:-2] for code in names} == names


def test_both_languages_must_be_named_and_covered(nllb):
    model = load_model(nllb[0])
    for languages, message in [
        ((None, "fr"), "Give source_language="),
        (("fr", None), "Give target_language="),
        (("en", "sr-Latn"), "does not cover en to sr-Latn. It translates between any two of .* 190 more"),
        (("en", "en-GB"), "does not cover"),
    ]:
        with pytest.raises(DragomanError, match=message):
            model.direction(*languages)
    assert (model.config.directions, len(model.covering("he", None))) == ((), len(NLLB_LANGUAGES) - 1)


@pytest.mark.parametrize("beam", [1, 3])
def test_the_forced_token_is_in_no_hypothesis_score_or_attention(nllb, beam):
    model = load_model(nllb[0])
    weights = model.read_weights()
    table = weights["target_embedding.weight"]
    weights["decoder_norm.bias"] += 3 * table[model.target.end]  # So that hypotheses come to an end.
    model = replace(model, read_weights=lambda: weights, files=())
    frame = model.frame(model.direction("en", "fr"))
    sources = [frame.source(model.source.encode(source)) for source, _ in PAIRS[:4]]
    plain, fast = (DirectedEngine(one, frame) for one in (TorchEngine(model, 1), NativeEngine(model, 1)))
    for engine in (plain, fast):
        found = engine.search(list(map(Request, sources)), Search(beam, beam))
        ended = [(ids, one) for ids, best in zip(sources, found, strict=True) for one in best if one.complete]
        assert ended
        for source, one in ended:
            [forced] = engine.force([source], [one.ids])
            assert len(forced.log_probabilities) == len(one.ids) + 1 > 1
            assert one.score == pytest.approx(forced.log_probabilities.mean(), abs=5e-3)
            np.testing.assert_allclose(one.attention, forced.attention, atol=2e-3)


def test_links_and_the_explorer_read_the_targets_own_steps(nllb):
    folder, reference = nllb
    model = load_model(folder)
    direction = model.direction("en", "fr")
    frame, target = model.frame(direction), model.target.encode(TARGET)
    reference.set_attn_implementation("eager")
    with torch.no_grad():
        truth = reference(
            torch.tensor([frame.source(model.source.encode(SOURCE))]),
            decoder_input_ids=torch.tensor([frame.decoder_inputs(target)]),
            output_attentions=True,
        )
    cross = torch.cat(truth.cross_attentions).numpy()

    data = (
        dragoman.Translator.load(folder, "en", "fr", engine="torch", threads=1)
        .explain(SOURCE, TARGET)
        .to_json()
    )
    np.testing.assert_allclose(data["alignment"]["tokens"], cross[0, :, 2:, 1:-1].mean(0), atol=2e-3)
    words = every_head(model, direction, [(SOURCE, TARGET)], 1)["input"][0][0].mean(0)  # In int8.
    np.testing.assert_allclose(data["alignment"]["words"], words, atol=3e-2)
    chances = truth.logits[0, 1:].softmax(-1)[range(len(target) + 1), frame.decoder_outputs(target)]
    assert [token["probability"] for token in data["target"]["tokens"]] == pytest.approx(
        chances.tolist(), rel=1e-2
    )
    shown = {
        kind: (np.frombuffer(base64.b64decode(one["data"]), np.uint8).reshape(one["shape"]) / 255) ** 2
        for kind, one in data["attention"].items()
    }
    np.testing.assert_allclose(shown["cross"], cross[:, :, 1:], atol=1e-2)
    assert shown["decoder"].shape[2:] == (len(target) + 1, len(target) + 1)
    np.testing.assert_allclose(shown["decoder"].sum(-1), 1, atol=3e-2)


def test_the_loss_leaves_out_the_forced_token(nllb, tmp_path):
    model = load_model(nllb[0])
    directions = (model.direction("en", "fr"), model.direction("fr", "de"))
    model = replace(model, config=model.config.model_copy(update={"directions": directions}))
    write_store(tmp_path / "s", [([7, 8], [9, 10], 0), ([7], [11], 1)])
    batches = Batches(
        TokenStore.open(tmp_path / "s"), model, [Section(direction=0), Section(direction=1)], 99, 0
    )
    batch, end = batches.tensors(np.arange(2), torch.device("cpu")), model.target.end
    english, french, german = model.source.ids([">>eng_Latn<<", ">>fra_Latn<<", ">>deu_Latn<<"])
    assert batch.source[batch.source_mask].tolist() == [english, 7, 8, end, french, 7, end]
    assert batch.inputs[:, :3].tolist() == [[end, french, 9], [end, german, 11]]
    assert batch.labels[batch.target_mask].tolist() == [9, 10, end, 11, end]


def test_nllbs_licence_is_shown(nllb, cli):
    translated = cli("translate", "-m", nllb[0], "--from", "en", "--to", "fr", "--threads", "1", "Thank you.")
    assert (translated.status, translated.err.count("CC BY-NC 4.0")) == (0, 1)
    assert "commercial" in json.loads(cli("info", nllb[0], "--json").out)["licence"]


def test_an_export_works_as_its_note_says(nllb, tmp_path, monkeypatch):
    dragoman.export(nllb[0], tmp_path / "out")
    note, scope = (tmp_path / "out" / "README.md").read_text(encoding="utf-8"), {}
    monkeypatch.chdir(tmp_path / "out")
    exec(re.search(r"```python\n(.*?)```", note, re.DOTALL)[1].replace("1024", "9"), scope)
    assert (scope["pieces"][0], scope["result"].hypotheses[0][0]) == (">>eng_Latn<<", ">>fra_Latn<<")
    assert ("CC BY-NC" in note, "- zh-Hant: `>>zho_Hant<<`" in note) == (True, True)


def test_adapting_adds_a_language_and_keeps_the_licence(nllb, tmp_path):
    rows = "".join(f"{'Thank you ' * n}\t{'ᏩᏙ ' * n}\n" for n in range(1, 12))
    (tmp_path / "c.tsv").write_text("en\tchr\n" + rows, encoding="utf-8")
    dragoman.train(tmp_path / "c.tsv", tmp_path / "out", init=nllb[0], steps=40, threads=1)
    model = load_model(tmp_path / "out")
    frame = model.frame(model.direction())
    assert model.target.pieces_of([*frame.lead, frame.start, *frame.forced]) == [
        ">>eng_Latn<<",
        "</s>",
        ">>chr<<",
    ]
    assert "CC BY-NC" in model.config.licence
    assert "CC BY-NC" in (tmp_path / "out" / "README.md").read_text(encoding="utf-8")
    assert "ᏩᏙ" in dragoman.Translator.load(tmp_path / "out", threads=1).translate("Thank you", raw=True)
