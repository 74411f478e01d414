import base64
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from html import unescape

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman import DragomanError, Translator
from dragoman.engines import torch_engine
from dragoman.engines.choice import open_engine
from dragoman.engines.request import Hypothesis
from dragoman.models.config import Direction
from dragoman.text.subwords import learn_vocabulary
from tests.tiny import PAIRS, assert_near_in_int8, inspected, tiny_folder, tiny_model

SOURCE, TARGET = PAIRS[3]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_folder(tmp_path_factory.mktemp("explain") / "model")


def unpacked(data, kind):
    """As docs/explorer.md says."""
    packed = data["attention"][kind]
    return (np.frombuffer(base64.b64decode(packed["data"]), np.uint8).reshape(packed["shape"]) / 255) ** 2


def test_the_data_holds_every_head(tiny_translator):
    data = tiny_translator().explain(SOURCE, TARGET).to_json()
    source, target = len(data["source"]["tokens"]), len(data["target"]["tokens"])
    shapes = {"encoder": (source, source), "decoder": (target, target), "cross": (target, source)}
    for kind, shape in shapes.items():
        assert unpacked(data, kind).shape == (2, 4, *shape)
        assert unpacked(data, kind).sum(-1) == pytest.approx(1, abs=0.02)
    assert not np.triu(unpacked(data, "decoder"), 1).any()


@pytest.mark.parametrize(
    ("self_attention", "kinds"),
    [("none", {"cross"}), ("encoder", {"cross", "encoder"}), ("both", {"cross", "encoder", "decoder"})],
)
def test_a_recurrent_model_shows_the_attention_that_it_has(tiny_translator, self_attention, kinds):
    data = tiny_translator("bahdanau", self_attention=self_attention).explain(SOURCE, TARGET).to_json()
    assert set(data["attention"]) == kinds
    assert np.array(data["alignment"]["tokens"]) == pytest.approx(
        unpacked(data, "cross")[0, 0, :-1, :-1], abs=0.005
    )


def test_a_seq2seq_model_says_that_it_has_no_attention(tiny_translator):
    with pytest.raises(DragomanError, match="no attention"):
        tiny_translator("seq2seq").explain(SOURCE)


@pytest.mark.usefixtures("sharp_attention")
def test_the_links_are_those_of_align(tiny_translator):
    [aligned] = tiny_translator().align([(SOURCE, TARGET)])
    links = tiny_translator().explain(SOURCE, TARGET).to_json()["alignment"]["links"]
    assert [tuple(link) for link in links] == aligned.pairs != []


def test_the_alignment_is_the_mean_of_the_chosen_heads_also_after_a_prompt():
    model, direction = tiny_model(), Direction(source="en", target="fr", prompt="Thank you.")
    translator = Translator(model, direction, open_engine(model, "torch", 1))
    data, lead = translator.explain(SOURCE, TARGET).to_json(), len(model.frame(direction).lead)
    alignment = data["alignment"]
    mean = unpacked(data, "cross")[alignment["layer"], alignment["heads"]].mean(0)
    assert np.array(alignment["tokens"]) == pytest.approx(mean[1:, lead:-1], abs=0.005)
    tokens = data["source"]["tokens"]
    assert [token["span"] for token in tokens[: lead + 1]].count(None) == lead > 0
    for word in data["source"]["words"]:
        assert "".join(tokens[index]["piece"] for index in word["tokens"]).strip("▁") == word["text"]


def test_each_token_has_its_probability_and_the_best_others(tiny_translator):
    model = tiny_model()
    target = model.target.encode(TARGET)
    engine = open_engine(model, "torch", 1)
    truth = np.exp(
        inspected(engine, [*model.source.encode(SOURCE), model.source.end], target).log_probabilities
    )
    tokens = tiny_translator().explain(SOURCE, TARGET).to_json()["target"]["tokens"]
    for token, row, chosen in zip(tokens, truth, [*target, model.target.end], strict=True):
        order = np.argsort(-row).tolist()
        assert token["probability"] == pytest.approx(row[chosen], rel=1e-3)
        assert token["rank"] == order.index(chosen) + 1
        order.remove(chosen)
        assert [one["piece"] for one in token["alternatives"]] == model.target.pieces_of(order[:5])


def test_without_a_target_the_models_own_translation_is_explained(tiny_translator):
    explanation = tiny_translator().explain("Thank you.")
    [own] = tiny_translator().translate_detailed("Thank you.", raw=True)
    assert explanation.translation == own.translation
    assert explanation.to_json()["target_given"] is False


def test_the_native_engine_shows_as_much_to_any_thread(folder, monkeypatch):
    exact = Translator.load(folder, engine="torch", threads=1).explain(SOURCE, TARGET).to_json()
    monkeypatch.setattr(torch_engine, "network_of", None)
    translator = Translator.load(folder, threads=1)
    with ThreadPoolExecutor(4) as pool:
        found, *others = pool.map(lambda _: translator.explain(SOURCE, TARGET).to_json(), range(6))
    assert others == [found] * 5 and found["attention"].keys() == exact["attention"].keys()
    for kind in exact["attention"]:
        assert_near_in_int8(unpacked(found, kind), unpacked(exact, kind), 0.2)
    assert all(token["alternatives"] for token in found["target"]["tokens"])


def test_too_many_weights_leave_the_alignment(tiny_translator, monkeypatch):
    whole = tiny_translator().explain(SOURCE, TARGET).to_json()
    count = sum(unpacked(whole, kind).size for kind in whole["attention"])
    monkeypatch.setattr("dragoman.explain.inspection.MOST_WEIGHTS", count)
    assert tiny_translator().explain(SOURCE, TARGET).to_json() == whole
    monkeypatch.setattr("dragoman.explain.inspection.MOST_WEIGHTS", count - 1)
    data = tiny_translator().explain(SOURCE, TARGET).to_json()
    assert data["attention"] == {} and "too long" in data["notes"][0]


@pytest.mark.parametrize(
    ("text", "target", "message"),
    [
        (" \n", None, "text is empty"),
        ("Hello", "", "target is empty"),
        ("x" * 10_001, None, "10,001 characters"),
        ("Hello", "9 " * 600, "tokens, and the explorer takes 512"),
        ("caf\udce9", None, "not valid Unicode"),
    ],
    ids=range(5),
)
def test_mistakes_are_named(tiny_translator, text, target, message):
    with pytest.raises(DragomanError, match=message):
        tiny_translator().explain(text, target)


def test_an_empty_translation_is_said_to_be_one(tiny_translator, monkeypatch):
    monkeypatch.setattr(torch_engine.TorchEngine, "search", lambda *_: [[Hypothesis([], 0.0, np.zeros(1))]])
    with pytest.raises(DragomanError, match="as nothing"):
        tiny_translator().explain(SOURCE)


def test_what_the_model_cannot_see_is_noted():
    model = tiny_model()
    cutter = learn_vocabulary([SOURCE], 40, byte_fallback=False).sentencepiece
    model = replace(model, source=type(model.source)(cutter, model.source.pieces))
    translator = Translator(model, model.direction(), open_engine(model, "torch", 1))
    assert "🎉" in translator.explain("We wait 🎉", TARGET).notes[0]


def test_several_sentences_get_a_caution(tiny_translator):
    assert tiny_translator().explain(SOURCE, TARGET).notes == ()
    assert "2 sentences as one" in tiny_translator().explain(f"{SOURCE} Thank you.", TARGET).notes[0]


@pytest.mark.slow
def test_the_command_runs_where_pytorch_is_not_installed(folder, tmp_path):
    light = "import sys; sys.modules['torch'] = None; from dragoman.cli.app import main; main()"
    arguments = ["explain", SOURCE, "-m", folder, "--target", TARGET, "-o", tmp_path / "page.html"]
    subprocess.run([sys.executable, "-c", light, *arguments], check=True)
    assert '"encoder"' in (tmp_path / "page.html").read_text("utf-8")


@given(st.text(min_size=1, max_size=12), st.text(min_size=1, max_size=12))
def test_any_text_is_explained_or_refused(tiny_translator, source, target):
    try:
        explanation = tiny_translator().explain(source, target)
    except DragomanError as error:
        assert "empty" in str(error)
        return
    data = json.loads(json.dumps(explanation.to_json(), allow_nan=False))
    assert np.shape(data["alignment"]["words"]) == (
        len(data["target"]["words"]),
        len(data["source"]["words"]),
    )
    assert "\x1b" not in str(explanation)


def test_a_notebook_gets_the_page_in_a_frame(tiny_translator):
    explanation = tiny_translator().explain('Say "<b>hi</b>" &amp; go', TARGET)
    frame = explanation._repr_html_()
    assert frame.count("<") == 2 and 'sandbox="allow-scripts allow-downloads"' in frame
    assert unescape(frame.split('srcdoc="')[1].split('"')[0]) == explanation.to_html()


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.HTML", b"<!doctype"),
        ("a.json", b"{"),
        ("a.svg", b"<?xml"),
        ("a.png", b"\x89PNG"),
        ("a.pdf", b"%PDF"),
    ],
)
def test_the_command_writes_what_the_name_asks_for(cli, folder, tmp_path, name, start):
    outcome = cli("explain", "Thank you.", "-m", folder, "--target", "Merci.", "-o", tmp_path / name)
    assert (outcome.status, outcome.out) == (0, "")
    assert (tmp_path / name).read_bytes().startswith(start)


def test_the_command_draws_in_the_terminal(cli, folder):
    outcome = cli("explain", "Thank [bold]you.", "-m", folder, "--target", "Merci.")
    assert outcome.out.startswith("Thank [bold]you.\nMerci.\n") and "█" in outcome.out


def test_a_wrong_name_is_refused_before_a_model_is_loaded(cli, tmp_path):
    outcome = cli("explain", "Hello", "-m", tmp_path / "absent", "-o", tmp_path / "page.txt")
    assert outcome.status == 2 and ".html, .svg, .png" in outcome.err


def test_a_target_in_a_script_that_the_model_lacks_gets_a_warning(cli):
    assert "cannot write these letters" in cli("explain", "Good morning.", "--target", "בוקר טוב.").err
    assert "cannot" not in cli("explain", "A heart.", "--target", "Un cœur, à Noël ? Ça !").err


def test_the_terminal_and_the_page_name_the_engine_behind_their_figures():
    explanation = Translator.load("starter").explain("Good morning.")
    assert str(explanation).endswith("by the native engine.") and explanation.to_json()["engine"] == "native"
    assert "Probabilities by the native engine." in explanation.to_html()


def test_info_counts_heads_as_the_explorer_does_and_its_json_from_zero(cli):
    counted = json.loads(cli("info", "starter", "--json").out)["alignment"]
    assert counted["heads"] == Translator.load("starter").explain("Yes.").to_json()["alignment"]["heads"]
    shown = f"layer={counted['layer'] + 1}, heads={[head + 1 for head in counted['heads']]}"
    assert shown in cli("info", "starter").out
