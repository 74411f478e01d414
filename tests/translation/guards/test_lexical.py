from dataclasses import replace

import pytest

from dragoman import Translator
from dragoman.engines.choice import open_engine
from dragoman.models.lexicon import Lexicon
from dragoman.models.loading import load_model
from tests.translation.scripted import WORDS, linked, one, scripted, seen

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
    genders={"fr": {"casque": 1}},
)
LONG = " and the cat sees the dog" * 3, " et le chat voit le chien" * 3


def aided(script=None, **options):
    return scripted(script, lexicon=LEXICON, **options)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Helmet", "helmet"),
        ("Flour is here.", "flour is here."),
        ("The Red Helmet", "the red helmet"),
        ("RED HELMET", "red helmet"),
        ("The Helmet of Zvonko", "the helmet of Zvonko"),
        ("The Helmet of Rose Okonjo", "the helmet of Rose Okonjo"),
        ("London is here.", "London is here."),
        ("Rose is here.", "Rose is here."),
        ("Thanks, Rose", "thanks, Rose"),
        ("we wait and Rose Baker is here.", "we wait and Rose Baker is here."),
    ],
)
def test_ordinary_words_are_shown_in_lower_case_and_names_as_they_are(text, shown):
    one(translator := aided(), text)
    assert seen(translator)[0] == shown


@pytest.mark.parametrize(
    ("text", "translation"),
    [("Red wine is here.", "Rouge vin est ici."), ("RED WINE", "ROUGE VIN"), ("red wine", "rouge vin")],
)
def test_the_translation_has_the_capitals_of_its_source(text, translation):
    assert one(aided(), text).translation == translation


def test_a_short_sentence_is_translated_again_with_the_word_in_it():
    translator = aided({"the farine is red.": "la farine est blanche."})
    result = one(translator, "the flour is red.", align=True)
    assert result.translation == "la farine est blanche."
    assert ("flour", "farine") in linked(result)


@pytest.mark.parametrize(
    ("source", "written", "mended"),
    [
        ("the flour", "le flour", "la farine"),
        ("the flour", "le floure", "la farine"),
        ("the inn", "le inn", "l'auberge"),
        ("the helmet", "l'elmète", "le casque"),
        ("the helmet", "une helmet", "un casque"),
        ("helmet here", "Helmet ici", "Casque ici"),
    ],
)
def test_in_a_long_sentence_the_word_is_replaced_and_its_article_fitted(source, written, mended):
    translator = aided({source + LONG[0]: written + LONG[1]})
    assert one(translator, source + LONG[0]).translation == mended + LONG[1]
    assert len(seen(translator)) == 1


def test_a_hint_that_the_model_does_not_take_is_put_in_its_place():
    assert one(aided({"the farine is red.": "le vin est rouge."}), "the flour is red.").translation == (
        "la farine est rouge."
    )


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("the taxi is red.", "le taxi est rouge."),
        ("the helmet is red.", "le chien est rouge."),
        ("the helmet is red.", "casques helmet est rouge."),
        ("the zorble is red.", "le zorble est rouge."),
        ("we wait London.", "nous attendons Londres."),
    ],
)
def test_what_may_be_right_is_left_alone(source, written):
    assert one(aided({source: written}), source).translation == written


def test_a_rare_word_by_itself_is_the_lexicons():
    assert one(aided({"wheat": "la roue"}), "Wheat").translation == "Blé"


def test_raw_output_and_alternatives():
    script = {"the flour" + LONG[0]: ["le flour" + LONG[1], "une flour" + LONG[1]]}
    assert one(aided(script), "the flour" + LONG[0], raw=True).translation == "le flour" + LONG[1]
    result = one(aided(script), "the flour" + LONG[0], n_best=2)
    assert [other.translation for other in result.alternatives][-1] == "une farine" + LONG[1]


def test_a_glossary_overrules_the_lexicon(tmp_path):
    (path := tmp_path / "terms.tsv").write_text("en\tfr\nhelmet\thelmet\n")
    assert one(aided(), "the helmet is red.", glossary=path).translation == "le helmet est rouge."


def test_what_the_user_has_typed_stays():
    result = one(aided(), "Flour and the helmet", prefix="Flour et")
    assert result.translation == "Flour et le casque"


@pytest.mark.parametrize(
    ("name", "written"),
    [("Zvonimir", "Zvonir"), ("Diakité", "Diakity"), ("Casimir", "Casimire"), ("O'Halloran", "O'Hallorane")],
)
def test_a_misspelt_name_is_restored(name, written):
    translator = aided({f"we wait {name}.": f"nous attendons {written}."})
    assert one(translator, f"we wait {name}.").translation == f"nous attendons {name}."


@pytest.mark.parametrize(
    ("source", "written", "translation"),
    [
        ("we wait Applegate.", "nous attendons l'applegate.", "nous attendons Applegate."),
        ("we wait Mrs. Baker.", "nous attendons le boulanger.", "nous attendons Mrs. Baker."),
        ("we wait Casimir.", "nous attendons le casimir.", "nous attendons Casimir."),
        ("we wait Mrs. Le Goff.", "nous attendons Mme Du Goff.", "nous attendons Mrs. Le Goff."),
        ("Zvonimir sees the cat.", "il voit le chat.", "Zvonimir voit le chat."),
    ],
)
def test_a_translated_or_lost_name_gets_a_stand_in(source, written, translation):
    assert one(aided({source: written}), source).translation == translation


def test_a_name_that_comes_back_for_its_stand_in_is_elided():
    script = {"the cat of Ottilie": "le chat de la ville", "the cat of Karo": "le chat de Karo"}
    assert one(aided(script), "the cat of Ottilie").translation == "le chat d'Ottilie"


def test_a_rare_word_that_opens_a_sentence_is_no_name():
    script = {"Dermatologists wait.": "Les médecins attendent."}
    assert one(aided(script), "Dermatologists wait.").translation == "Les médecins attendent."


def test_after_adapting_the_new_text_has_the_last_word():
    adapted = LEXICON.after_adapting([("en", "The helmet is red."), ("fr-CA", "Le elmète est rouge.")])
    translator = scripted({"the helmet and the flour": "le elmète et le flour"}, lexicon=adapted)
    assert "helmet" not in adapted.translations["en"]["fr"]
    assert "elmète" in adapted.words["fr"]
    assert one(translator, "the helmet" + LONG[0]).translation == "le helmet" + LONG[1]
    assert adapted.translations["en"]["fr"]["flour"] == "farine"


@pytest.mark.parametrize(
    ("rest", "written", "mended"),
    [
        ((" is red", ""), "la roue est rouge", "le blé est rouge"),
        ((" is red", ""), "il est rouge", "le blé est rouge"),
        (LONG, "la roue", "le blé"),
        (LONG, "le chat", "le chat"),
        (LONG, "le froment", "le froment"),
    ],
)
def test_a_plain_word_that_was_taken_for_another_or_left_out_is_put_right(rest, written, mended):
    source = "the wheat" + rest[0]
    assert one(aided({source: written + rest[1]}), source).translation == mended + rest[1]


def test_a_word_that_the_second_search_spoils_is_replaced():
    script = {
        "the owl sees the flour": "le hibou voit la flour",
        "the owl sees the farine": "le owl voit la farine",
    }
    assert one(aided(script), "the owl sees the flour").translation == "le hibou voit la farine"


def test_a_sentence_keeps_its_first_capital():
    script = {"London sees the red cat.": "on voit le chat rouge."}
    assert one(scripted(script), "London sees the red cat.").translation == "On voit le chat rouge."


def test_a_sentence_of_common_words_does_not_read_the_lexicon():
    reads = []
    model = replace(load_model("starter"), read_lexicon=lambda: reads.append(1) or LEXICON)
    translator = Translator(model, model.direction("en", "fr"), open_engine(model))
    assert ("gare" in translator.translate("Where is the station?"), reads) == (True, [])
    translator.translate("Where is the wheelbarrow?")
    assert reads == [1]
