import tomllib
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
from by_rule import counted_pairs, name_pairs, quantity_pairs
from grow import grown, larger_network
from held_out import HeldOut, is_near_copy, judging_lines, words_of
from lexicon import lexicon
from number_words import says, sentences
from numerals import in_english, in_french
from phrasebook import phrasebook, synonyms, written_rows
from relevance import most_general_first, most_instructive_first
from sift import sound_pairs
from sources import Sources
from tidy import tidy_pair
from word_forms import other_forms

from dragoman import DragomanError
from dragoman.engines.torch_engine import network_of
from dragoman.models.loading import load_model
from dragoman.text.subwords import Vocabulary, learn_vocabulary

ROOT = Path(__file__).parents[1]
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


@pytest.mark.parametrize("sizes", [{"width": 128}, {"decoder_layers": 9}, {"encoder_layers": 7}])
def test_a_network_that_cannot_be_grown_into_is_refused(small, sizes):
    assert larger_network(small, {"width": 1024}).width == 1024
    with pytest.raises(DragomanError, match="cannot grow"):
        larger_network(small, sizes)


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
        ("You, your table.", "Toi, votre table."),
        ("A table for 2.", "Une table pour 3."),
        ("A table for Zork.", "Une table pour Zork."),
        ("A sloth.", "Un paresseux."),
        ("Two sloths.", "Deux paresseux."),
    ]
    assert sound_pairs(taught, ["Une table pour deux.", "Le but de votre table, toi."]) == taught[5:]


def texts_of(name):
    lines = (ROOT / "benchmarks/data" / name).read_text().splitlines()
    return [text for line in lines if not line.startswith("#") for text in line.split("\t")[-2:]]


def test_the_judged_lines_are_new():
    judged, held_out = texts_of("judged.tsv"), HeldOut(judging_lines())
    assert len(set(judged)) == 400
    earlier = [*texts_of("everyday.tsv"), *(text for pair in (*phrasebook(), *synonyms()) for text in pair)]
    assert not list(filter(held_out.is_near, earlier))
    probes = HeldOut(set(judging_lines()) - set(judged))
    assert not list(filter(probes.is_near, judged))


def test_a_near_copy_is_found_as_a_comparison_with_every_line_would_find_it():
    lines = texts_of("judged.tsv")[::5]
    variants = [" ".join([*line.split()[cut:], "so"]) for line in lines for cut in range(4)]
    expected = [any(is_near_copy(words_of(one), words_of(line)) for line in lines) for one in variants]
    assert list(map(HeldOut(lines).is_near, variants)) == expected
    assert set(expected) == {True, False}


@pytest.mark.parametrize(
    ("number", "english", "french"),
    [
        (21, "twenty-one", "vingt et un"),
        (71, "seventy-one", "soixante et onze"),
        (80, "eighty", "quatre-vingts"),
        (91, "ninety-one", "quatre-vingt-onze"),
        (200, "two hundred", "deux cents"),
        (1081, "one thousand and eighty-one", "mille quatre-vingt-un"),
        (80_200, "eighty thousand two hundred", "quatre-vingt mille deux cents"),
        (
            300_177,
            "three hundred thousand one hundred and seventy-seven",
            "trois cent mille cent soixante-dix-sept",
        ),
        (200_000_000, "two hundred million", "deux cents millions"),
    ],
)
def test_numbers_are_spelt(number, english, french):
    assert (in_english(number), in_french(number)) == (english, french)


def test_a_number_is_right_only_if_it_is_whole():
    assert all(says(text, number, code) for number, texts in sentences() for code, text in texts.items())
    assert all(says(text, 1180, "fr") for text in ("Il a 1 180 pas.", "Mille-cent-quatre-vingt pas."))
    assert says("A hundred five days.", 105, "en")
    assert not any(
        says(text, 80, "fr") for text in ("quatre-vingt-dix", "cent quatre-vingts", "180", "80 000")
    )


def test_the_everyday_lines_that_judge_starter_are_not_in_its_phrasebook():
    judged = set(map(words_of, texts_of("everyday.tsv")))
    learnt = {words_of(text) for pair in (*phrasebook(), *synonyms()) for text in pair}
    assert set(map(words_of, ["Thursday", "jeudi", "Good luck", "squirrel"])) <= learnt
    assert not [(one, other) for one in learnt for other in judged if is_near_copy(one, other)]


def test_the_corpora_are_read_without_near_copies_of_what_judges_the_model(tmp_path):
    judged, french = texts_of("judged.tsv")[:2]
    chat = "I never knew that owls could turn their heads so far."
    files = {
        "formality-fr/test.en": [f"Wow. {chat}"],
        "tatoeba-fr/train.en": [f"So, {judged}", "Hello there.", "Good."],
        "tatoeba-fr/train.fr": ["Autre chose.", french, "Bien."],
        "general-mono/train.en": [judged.lower(), chat, "Wow."],
    }
    for name, lines in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines) + "\n")
    sources = Sources(tmp_path)
    assert (sources.corpus("tatoeba"), sources.unpaired("general-mono", "en")) == (
        [("Good.", "Bien.")],
        ["Wow."],
    )


@pytest.mark.parametrize(
    ("english", "french", "is_kept"),
    [
        ("Come at 3 p.m.", "Venez à 15 h.", True),
        ("From 9:00 to 5:30 pm", "De 9 heures à 17h30", True),
        ("We eat at 8.", "Nous mangeons à 20 heures.", True),
        ("It cost 1.5 billion.", "Cela a coûté 1 500 millions.", True),
        ("Come at 3 a.m.", "Venez à 15 h.", False),
        ("Come at 3:30 p.m.", "Venez à 15 h.", False),
        ("I have 3 cats.", "J'ai 15 chats.", False),
        ("I have 3 cats.", "J'ai des chats.", False),
    ],
)
def test_a_pair_is_kept_if_its_numbers_are_only_written_differently(english, french, is_kept):
    assert bool(tidy_pair(english, french)) == is_kept


def test_a_counted_noun_gets_other_numbers_in_words():
    corpus = [("I saw three birds.", "J'ai vu trois oiseaux."), ("It's new.", "C'est neuf.")]
    corpus += [("The two of us.", "Nous deux."), ("Two dogs, six cats.", "Deux chiens, six chats.")]
    made = list(counted_pairs(corpus, 60, Random(0)))
    assert len(set(made)) > 50
    assert all(english.startswith("I saw ") and french.endswith(" oiseaux.") for english, french in made)
    small = [(number, pair) for number in range(100) for pair in made if says(pair[0], number, "en")]
    assert small
    assert all(says(french, number, "fr") for number, (_, french) in small)


def test_dates_times_and_amounts_made_by_rule_agree_and_are_not_what_is_judged():
    made = list(quantity_pairs(1500, Random(0)))
    assert [pair for pair in made if not tidy_pair(*pair)] == []
    frames = [text for row in written_rows("frames.tsv") for text in row[1:]]
    assert not list(filter(HeldOut(texts_of("numbers.tsv")).is_near, frames))


def test_names_are_copied_and_none_is_the_benchmarks():
    made = list(name_pairs(300, ["ladder"], Random(0)))
    assert any(english == french and english.endswith(" Ladder") for english, french in made)
    judged = tomllib.loads((ROOT / "benchmarks/data/names.toml").read_text())["names"].replace(",", " ")
    given = " ".join(tomllib.loads((ROOT / "scripts/starter/names.toml").read_text()).values())
    assert set(judged.split()) & set(given.split()) == set()


def test_the_teacher_first_gets_common_words_that_are_new_and_not_the_same_ones_twice():
    lines = ["the cat sat", "the kettle boils", "the kettle boils now", "a xqzt", "my wrist hurts"]
    ranked = most_instructive_first(lines, [*lines, *lines[:3] * 4, *lines[4:] * 4], ["the cat sat"] * 9)
    assert "kettle" in ranked[0]
    assert (ranked[1], ranked[-1], sorted(ranked)) == ("my wrist hurts", "a xqzt", sorted(lines))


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
