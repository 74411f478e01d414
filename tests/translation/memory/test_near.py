"""Near matches, with a model that translates word for word. The sentences are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dragoman
from dragoman.corpus.saving import write_pairs
from dragoman.formats.pairs import Pair
from dragoman.translation.memory.words import similarity
from tests.translation.scripted import WORDS, linked, one, scripted, seen, word_for_word

STORED = ("The cat sees the red wine here today.", "Le minou regarde le rouge pinard ici maintenant.")


@pytest.fixture
def memory(tmp_path):
    def write(*pairs):
        path = tmp_path / "memory.tsv"
        path.write_text("en\tfr\n" + "".join(f"{source}\t{target}\n" for source, target in pairs))
        return path

    return write


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The dog sees the red wine here today.", "Le chien regarde le rouge pinard ici maintenant."),
        ("The cat sees the red door here today.", "Le minou regarde le rouge porte ici maintenant."),
    ],
)
def test_the_approved_wording_stays_and_the_difference_is_translated(memory, source, expected):
    result = one(scripted(), source, memory=memory(STORED), align=True)
    assert result.translation == expected
    assert ("sees", "regarde") in linked(result)
    assert result.to_json()["matches"] == [{"similarity": 0.875, "source": STORED[0], "target": STORED[1]}]
    assert not result.from_memory


def test_a_match_never_brings_its_own_number_or_name(memory):
    path = memory(
        ("Paris has 12 files and the cat is here.", "Paris détient 12 dossiers et le minou est ici.")
    )
    translation = one(scripted(), "NASA has 340 files and the dog is here.", memory=path).translation
    assert translation.startswith("NASA ")
    assert translation.endswith(" 340 dossiers et le chien est ici.")


@pytest.mark.parametrize("is_negated", [True, False])
def test_a_negation_follows_the_new_source(memory, is_negated):
    pairs = [
        ("The red wine is here and we wait today.", "Le rouge pinard est ici et nous patientons maintenant."),
        (
            "The red wine is not here and we wait today.",
            "Le rouge pinard est pas ici et nous patientons maintenant.",
        ),
    ]
    translation = one(scripted(), pairs[is_negated][0], memory=memory(pairs[not is_negated])).translation
    assert (" pas " in translation) == is_negated
    assert "patientons" in translation


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The parcel “%s” weighs 40 grams.", "Le colis « %s » pèse 40 grammes."),
        ('The parcel "%d" weighs 3 grams', "Le colis « %d » pèse 3 grammes"),
        ('THE PARCEL "%s" WEIGHS 3 GRAMS.', "LE COLIS « %s » PÈSE 3 GRAMMES."),
    ],
)
def test_a_small_difference_is_adjusted_without_the_model(memory, source, expected):
    translator, path = (
        scripted(),
        memory(('The parcel "%s" weighs 3 grams.', "Le colis « %s » pèse 3 grammes.")),
    )
    assert one(translator, source, memory=path).translation == expected
    assert seen(translator) == []


def test_an_unrelated_sentence_is_the_models_own(memory):
    result = one(scripted(), "We wait and open a door now.", memory=memory(STORED))
    assert (result.translation, result.matches) == (one(scripted(), result.source).translation, [])


def test_a_model_without_attention_keeps_its_draft(memory):
    source = "The dog sees the red wine here today."
    result = one(scripted(attention=False), source, memory=memory(STORED))
    assert result.translation == "Le chien voit le rouge vin ici maintenant."


def test_a_corrected_term_carries_over_to_an_unlike_sentence(memory):
    path = memory(("The wine is here today.", "Le pinard est ici maintenant."))
    result = one(scripted(), "We wait and open red wine now, Paris.", memory=path)
    assert "rouge pinard" in result.translation
    assert result.matches[0].source == "The wine is here today."
    assert "nectar" in one(scripted(), result.source, memory=path, glossary={"wine": "nectar"}).translation


def test_a_word_that_the_corrections_translate_variously_is_no_term(memory):
    path = memory(
        ("The wine is here today.", "Le pinard est ici maintenant."),
        ("The cat sees the wine.", "Le chat voit le nectar."),
    )
    assert "rouge vin" in one(scripted(), "We wait and open red wine now, Paris.", memory=path).translation


def test_a_catalogue_says_which_match_was_used(memory, tmp_path):
    (tmp_path / "a.po").write_text('msgid "The dog sees the red wine here today."\nmsgstr ""\n')
    dragoman.translate_file(scripted(), tmp_path / "a.po", tmp_path / "b.po", memory=memory(STORED))
    written = (tmp_path / "b.po").read_text()
    assert "87% match in memory.tsv" in written
    assert "#, fuzzy" in written


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("kitten", "sitting", 4 / 7), ("abc", "abc", 1), ("ab", "", 0), ("a", "ba", 0.5)],
)
def test_similarity_is_one_less_the_edit_distance(first, second, expected):
    assert similarity(first, second) == pytest.approx(expected)


@pytest.mark.slow
def test_t5_learns_terms_from_five_corrections(memory):
    path = memory(
        ("The stone is flawless.", "La pierre est pure."),
        ("The grader found a blemish.", "Le gemmologue a trouvé un défaut."),
        ("The grader weighs the stone.", "Le gemmologue pèse la pierre."),
        ("Ask a grader.", "Demandez à un gemmologue."),
        ("This blemish is tiny.", "Ce défaut est minuscule."),
    )
    translator = dragoman.Translator.load("google-t5/t5-small", "en", "fr")
    sources = ["The graders found two blemishes.", "The grader found a crack."]
    expected = ["Les gemmologues ont trouvé deux défauts.", "Le gemmologue a trouvé une fissure."]
    assert translator.translate(sources, memory=path) == expected


words = st.lists(
    st.sampled_from([*WORDS, "%s", "12", "(", '"', "<b>", "東京", "-", ",", ".", "NASA"]), max_size=8
)


@given(words, words, words, words)
def test_any_match_gives_a_translation_with_the_sources_placeholders(
    tmp_path_factory, same, old, new, stored
):
    path = tmp_path_factory.mktemp("memory") / "memory.tmx"
    write_pairs(
        path,
        [Pair(" ".join(["and", *same, *old]), word_for_word(" ".join(["…", *stored])), "", 0)],
        "en",
        "fr",
    )
    source = " ".join(["and", *same, "dog", "{n}", *new])
    assert "{n}" in one(scripted(), source, memory=path).translation
