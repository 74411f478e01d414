import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import torch
from grow import grown
from lexicon import lexicon
from phrasebook import phrasebook, synonyms
from relevance import most_general_first
from sift import sound_pairs
from word_forms import other_forms

from dragoman.engines.torch_engine import network_of
from dragoman.models.loading import load_model
from dragoman.text.subwords import Vocabulary, learn_vocabulary

SOURCE, TARGET = "I would like to talk to your sister.", "Je voudrais parler à votre sœur."


@pytest.fixture(scope="module")
def small():
    return load_model("starter")


def larger(network):
    sizes = {"width": network.width + 64, "feed_forward": network.feed_forward + 128}
    return network.model_copy(update=sizes | {"encoder_layers": 2 * network.encoder_layers})


def chances(model):
    network, frame = network_of(model).eval(), model.frame()
    source = torch.tensor([[*model.source.encode(SOURCE), frame.source_end]])
    inputs = torch.tensor([frame.decoder_inputs(model.target.encode(TARGET))])
    with torch.no_grad():
        features, *_ = network.decode(inputs, *network.encode(source, torch.ones_like(source, dtype=bool)))
        return torch.nn.functional.linear(features, *network.output_layer()).softmax(-1)


def test_a_grown_network_predicts_what_the_small_one_did(small):
    big = grown(small, larger(small.config.network), Vocabulary(small.target.sentencepiece))
    assert (chances(big) - chances(small)).abs().max() < 0.1


def test_a_new_piece_starts_as_the_mean_of_the_pieces_that_spelt_it(small):
    cutter = learn_vocabulary(["the thethe thethe"] * 20, 300)
    big = grown(small, small.config.network, cutter)
    old, new = (model.read_weights()["target_embedding.weight"] for model in (small, big))
    (piece,) = big.target.encode("thethe")
    assert np.allclose(new[piece], old[small.target.ids(["▁the", "the"])].mean(0))
    assert big.frame(big.direction("fr", "en")).lead == tuple(big.source.ids([">>en<<"]))


def test_the_teachers_invented_and_untranslated_words_are_left_out():
    taught = [
        ("He snores.", "Il snorme."),
        ("Two goals.", "Deux goals."),
        ("A goal, two goals.", "Un but, deux goals."),
        ("A table for Zork.", "Une table pour Zork."),
        ("A sloth.", "Un paresseux."),
        ("Two sloths.", "Deux paresseux."),
    ]
    assert sound_pairs(taught, ["Une table pour deux.", "Le but de la table."]) == taught[3:]


def words_of(text):
    return frozenset(re.findall(r"\w+", text.lower()))


def is_nearly_the_same(words, others):
    return len(words & others) >= 0.6 * len(words | others)


def test_the_everyday_lines_that_judge_starter_are_not_in_its_phrasebook():
    lines = (Path(__file__).parents[1] / "benchmarks/data/everyday.tsv").read_text().lower().splitlines()
    judged = {words_of(text) for line in lines for text in line.split("\t")}
    learnt = {words_of(text) for pair in (*phrasebook(), *synonyms()) for text in pair}
    assert set(map(words_of, ["Thursday", "jeudi", "Good luck", "squirrel"])) <= learnt
    assert not [(one, other) for one in learnt for other in judged if is_nearly_the_same(one, other)]


def test_the_pairs_most_like_general_text_come_first():
    pairs = [("The committee adopted the report.", "a"), ("The dog ate the cake.", "b")]
    pairs += [("The committee rejected the report.", "c")] * 20
    assert most_general_first(pairs, ["A dog likes cake.", "The dog ate."] * 20)[0] == pairs[1]


@pytest.mark.parametrize(
    ("pair", "form"),
    [
        (("bucket", "seau"), ("buckets", "seaux")),
        (("berry", "baie"), ("berries", "baies")),
        (("stab", "poignarder"), ("stabbed", "poignardée")),
        (("dusty", "poussiéreux"), ("dusty", "poussiéreuses")),
        (("cashier", "caissier"), ("cashiers", "caissières")),
    ],
)
def test_a_written_word_brings_its_regular_forms(pair, form):
    assert form in other_forms(*pair)


def test_the_lexicon_has_the_usual_translations_and_tells_names_from_words():
    corpus = [
        ("We saw Rose and a rose, a hare, a section.", "On a vu Rose, un lièvre, un pas, une section.")
    ] * 2
    links = Counter({("hare", "lièvre"): 5, ("hare", "lapin"): 1, ("saw", "vuuu"): 9, ("not", "pas"): 9})
    links.update({("section", "section"): 9, ("section", "partie"): 90})
    made = lexicon(corpus, links, [("owl", "hibou")], [("footstep", "pas")])
    assert made.translations["en"]["fr"] == {"hare": "lièvre", "owl": "hibou", "footstep": "pas"}
    assert made.translations["fr"]["en"] == {"lièvre": "hare", "hibou": "owl", "pas": "not"}
    assert made.plain["en"]["fr"] == ["footstep", "hare", "owl"]
    assert made.genders == {"fr": {"lièvre": 1, "pas": 1}}
    assert {"Rose", "rose", "hare"} <= set(made.words["en"])
    assert not {"We", "Hare"} & set(made.words["en"])
