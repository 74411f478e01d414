from dataclasses import replace

import pytest

from dragoman import Translator
from dragoman.engines.choice import open_engine
from dragoman.models.lexicon import Lexicon
from dragoman.models.loading import load_model
from tests.translation.scripted import WORDS, kinds, linked, one, scripted

# Model-written.
RARE = {"helmet": "casque", "flour": "farine", "owl": "hibou", "inn": "auberge", "wheat": "blé"}
LEXICON = Lexicon(
    words={
        "en": [
            *WORDS,
            *RARE,
            "rose",
            "Rose",
            "baker",
            "Baker",
            "London",
            "Casimir",
            "a",
            "of",
            "taxi",
            "thanks",
        ],
        "fr": [
            *WORDS.values(),
            *RARE.values(),
            "casques",
            "roue",
            "froment",
            "boulanger",
            "Londres",
            "taxi",
            "une",
        ],
    },
    translations={"en": {"fr": RARE | {"cat": "chat"}}, "fr": {"en": {"froment": "wheat"}}},
    plain={"en": {"fr": ["wheat"]}},
    genders={},
)


def aided(script=None, **options):
    return scripted(script, lexicon=LEXICON, **options)


@pytest.mark.parametrize(
    ("source", "written", "right"),
    [
        ("the flour is red.", "la flour est rouge.", "la farine est rouge."),
        ("the flour is red.", "la floure est rouge.", "la farine est rouge."),
        ("the wheat is red.", "le chien est rouge.", "le blé est rouge."),
        ("Helmet here", "Helmet ici", "Casque ici"),
    ],
)
def test_a_word_that_is_copied_made_up_or_confused_is_searched_again(source, written, right):
    result = one(aided({source: written}), source, align=True)
    assert (result.translation, result.warnings) == (right, ())
    assert len(linked(result)) == len(right.replace(".", " .").split())
    assert one(aided({source: written}), source, raw=True).translation == written


def test_the_model_chooses_the_form_of_that_word():
    beam = ["les helmet sont rouges.", "les casques sont rouges."]
    assert aided({"the helmet is red.": beam}).translate("the helmet is red.") == beam[1]


def test_a_word_that_the_model_will_not_write_is_a_warning():
    translator = aided({"the flour is red.": "la flour est rouge."})
    translator.scripted_engine.is_stubborn = True
    assert kinds(one(translator, "the flour is red.")) == ["word"]


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("the taxi is red.", "le taxi est rouge."),
        ("the helmet is red.", "le chien est rouge."),
        ("the helmet is red.", "casques helmet est rouge."),
        ("the wheat is red.", "le froment est rouge."),
        ("the zorble is red.", "le zorble est rouge."),
        ("we wait London.", "nous attendons Londres."),
        ("Rose Baker", "Rose Baker"),
        ("Dermatologists wait.", "Les médecins attendent."),
    ],
)
def test_what_may_be_right_is_left_alone(source, written):
    result = one(aided({source: written}), source)
    assert (result.translation, result.warnings) == (written, ())


def test_a_glossary_and_what_the_user_has_typed_overrule_the_lexicon():
    assert aided().translate("the helmet is red.", glossary={"helmet": None}) == "le helmet est rouge."
    assert one(aided(), "Flour and the helmet", prefix="Flour et").translation == "Flour et le casque"


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Zvonimir", "Zvonir"),
        ("Diakité", "Diakity"),
        ("Casimir", "Casimire"),
        ("O'Halloran", "O'Holloran"),
        ("Applegate", "chien"),
        ("Mrs. Baker", "Mrs. boulanger"),
    ],
)
def test_a_name_that_is_misspelt_or_translated_is_searched_again(name, written):
    translator = aided({f"we wait {name}.": f"nous attendons {written}."})
    assert one(translator, f"we wait {name}.").translation == f"nous attendons {name}."


@pytest.mark.parametrize(("office", "written"), [("President", "Président"), ("Minister", "Ministre")])
def test_an_office_after_a_title_is_no_name(office, written):
    translator = aided(lambda text: f"nous attendons M. le {written}.")
    assert one(translator, f"we wait Mr {office}.").translation == f"nous attendons M. le {written}."


@pytest.mark.parametrize("name", ["Rose Baker", "Margaux Lenoir"])
def test_a_name_is_shown_to_the_model_as_it_is(name):
    one(translator := aided(), f"We wait {name}.")
    assert translator.scripted_engine.seen == [f"We wait {name}."]


def test_after_adapting_the_new_text_has_the_last_word():
    adapted = LEXICON.after_adapting([("en", "The helmet is red."), ("fr-CA", "Le elmète est rouge.")])
    translator = scripted({"the helmet and the flour": "le elmète et la flour"}, lexicon=adapted)
    assert one(translator, "the helmet and the flour").translation == "le elmète et la farine"


@pytest.mark.parametrize("stop", [".", ""])
def test_a_sentence_or_a_heading_keeps_its_first_capital(stop):
    translator = scripted(lambda text: f"on voit le chat rouge{stop}")
    assert one(translator, f"London sees the red cat{stop}").translation == f"On voit le chat rouge{stop}"


def test_a_sentence_of_common_words_does_not_read_the_lexicon():
    reads = []
    model = replace(load_model("starter"), read_lexicon=lambda: reads.append(1) or LEXICON)
    translator = Translator(model, model.direction("en", "fr"), open_engine(model))
    assert ("gare" in translator.translate("Where is the station?"), reads) == (True, [])
    translator.translate("Where is the wheelbarrow?")
    assert reads == [1]
