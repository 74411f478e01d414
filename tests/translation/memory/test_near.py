"""Near matches. They steer by the decoder's states, so most of these need a real model.

The sentences are model-written.
"""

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


@pytest.fixture(scope="module")
def starter():
    return dragoman.Translator.load("starter", "en", "fr")


CAR = (
    "My brother washes his car in the garden every Sunday.",
    "Mon frangin lave sa bagnole dans le jardin tous les dimanches.",
)


def test_the_approved_wording_stays_and_the_difference_is_translated(starter, memory):
    source = "My brother washes his car in the street every Sunday."
    assert "bagnole" not in starter.translate(source)
    result = one(starter, source, memory=memory(CAR), align=True)
    assert result.translation == "Mon frangin lave sa bagnole dans la rue tous les dimanches."
    assert ("street", "rue") in linked(result)
    assert result.to_json()["matches"] == [{"similarity": 0.9, "source": CAR[0], "target": CAR[1]}]
    assert not result.from_memory


def test_a_match_serves_a_sentence_with_a_prefix(starter, memory):
    source = "My brother washes his car in the street every Sunday."
    translation = one(starter, source, memory=memory(CAR), prefix="Mon frère nettoie").translation
    assert translation.startswith("Mon frère nettoie sa bagnole")


@pytest.mark.parametrize(("least", "is_used"), [(0.9, True), (0.91, False), (1, False)])
def test_a_match_under_the_least_similarity_is_not_used(cli, memory, least, is_used):
    source = "My brother washes his car in the street every Sunday."
    out = cli("translate", "-m", "starter", "--memory", memory(CAR), "--min-match", least, source, CAR[0]).out
    assert ("bagnole" in out.splitlines()[0], out.splitlines()[1]) == (is_used, CAR[1])


@pytest.mark.parametrize(
    ("stored", "source", "wanted", "unwanted"),
    [
        (
            ("Turn on the lamp in the hall.", "Allumez la lampe du couloir."),
            "Turn off the lamp in the hall.",
            "tei",
            "llum",
        ),
        (
            ("You may sign the form today.", "Vous pouvez signer le bordereau ce jour."),
            "You must sign the form today.",
            "devez",
            "pouvez",
        ),
        (
            ("The shop is open on Monday.", "La boutique est ouverte le lundi."),
            "The shop is not open on Monday.",
            " pas ",
            "magasin",
        ),
        (
            ("The shop is not open on Monday.", "La boutique n'est pas ouverte le lundi."),
            "The shop is open on Monday.",
            "boutique",
            " pas ",
        ),
        (
            ("The ticket costs $40 in summer.", "Le billet coûte 40 $ en été."),
            "The ticket costs £40 in summer.",
            "livres",
            "$",
        ),
        (
            ("The bus leaves here at 7 a.m.", "Le car part d'ici à 7 h."),
            "The bus leaves here at 7 p.m.",
            "19 h",
            " 7 h",
        ),
        (
            ("Anna has 12 files in her office.", "Anna a 12 dossiers dans son bureau."),
            "Peter has 340 files in his office.",
            "Peter a 340",
            "Anna",
        ),
    ],
)
def test_what_the_new_source_says_wins(starter, memory, stored, source, wanted, unwanted):
    translation = starter.translate(source, memory=memory(stored))
    assert wanted in translation and unwanted not in translation


def test_two_words_that_change_places_do_so_in_the_translation(starter, memory):
    path = memory(
        ("The doctor calls the teacher every day.", "Le toubib appelle le professeur tous les jours.")
    )
    translation = starter.translate("The teacher calls the doctor every day.", memory=path)
    assert translation.startswith(("Le professeur", "L'enseignant"))


def test_a_word_of_a_distant_match_is_not_taken_out_of_its_context(starter, memory):
    path = memory(("They sat on the bank.", "Ils étaient assis sur la berge."))
    assert "banque" in starter.translate("She works for the bank.", memory=path)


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
