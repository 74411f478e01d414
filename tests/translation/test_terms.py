"""Inflected terms, acronyms, forbidden terms and TBX."""

import pytest

from dragoman import DragomanError, Translator
from dragoman.models.config import Direction
from dragoman.translation.glossary.marking import open_glossary
from dragoman.translation.glossary.reading import read_terms
from dragoman.translation.options import TermList
from dragoman.translation.sentence import Sentence
from tests.translation.scripted import kinds, one, scripted, seen

EN_FR = Direction(source="en", target="fr")


def marked(glossary, text, direction=EN_FR):
    found = open_glossary(glossary, direction).marked(Sentence(text)).placeables
    return [(text[slice(*term.span)], term.text) for term in found]


@pytest.mark.parametrize(
    ("glossary", "text", "expected"),
    [
        ({"blemish": "défaut"}, "Two Blemishes", [("Blemishes", "défauts")]),
        ({"red wine": "vin rouge"}, "red wines, reds wine", [("red wines", "vins rouges")]),
        ({"train": "rame"}, "trains, training, trained", [("trains", "rames")]),
        ({"eye": "mirette", "eyes": "yeux"}, "eyes", [("eyes", "yeux")]),
        ({"Apple": None, "Window": "Window"}, "apples and Windows", []),
        ({"IT": "informatique", "WHO": "OMS"}, "It is who it is in IT", [("IT", "informatique")]),
        ({"IT": "informatique", "NGO": "ONG"}, "THE NGO FOUND IT", [("NGO", "ONG")]),
        ({"NGO": "ONG"}, "NGOs", [("NGOs", "ONG")]),
        ({"BLEMISH": "DÉFAUT"}, "a blemish", [("blemish", "DÉFAUT")]),
    ],
)
def test_what_a_term_matches(glossary, text, expected):
    assert marked(glossary, text) == expected


def test_a_verb_matches_its_tenses_and_a_french_noun_its_plural_alone():
    assert [word for word, _ in marked({"pin": "épingler"}, "pinned, pining, pins")] == ["pinned", "pins"]
    french = Direction(source="fr", target="en")
    assert marked({"port": "harbour"}, "la porte des ports", french) == [("ports", "harbours")]


def test_a_form_that_the_model_chose_stays():
    translator = scripted({"The red door.": "La porte Verte."})
    assert translator.translate("The red door.", glossary={"red": "vert"}) == "La porte verte."
    assert len(seen(translator)) == 1


@pytest.mark.parametrize(
    ("source", "term", "expected"),
    [
        ("We buy bread every day.", ("buy", "vendre"), "Nous vendons"),
        ("The dog is here.", ("dog", "animal"), "L'animal est"),
        ("The car is here.", ("car", "camion"), "Le camion est"),
        ("I see the boat.", ("boat", "barque"), "la barque"),
    ],
)
def test_the_model_writes_a_terms_form_and_its_article(source, term, expected):
    assert expected in Translator.load("starter").translate(source, glossary=dict([term]))


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("Le chat voit la fabrication.", "Le chat voit la fabrication."),
        ("Le chat voit et fabrique.", "construire"),
    ],
)
def test_a_verb_is_not_forced_where_its_word_is_a_noun(written, right):
    source = "The cat sees the build."
    assert right in scripted({source: written}).translate(source, glossary={"build": "construire"})


def test_a_forbidden_word_is_kept_out_or_named():
    banned = TermList((), (("cat", "matou"),))
    translator = scripted({"The cats.": ["Les matous.", "Les chats."], "The dog.": "Le matou."})
    assert translator.translate(["The cats.", "The dog."], glossary=banned) == ["Les chats.", "Le matou."]
    stubborn = scripted(lambda text: "Le matou matou matou." if "cat" in text else None)
    assert "term" in kinds(one(stubborn, "The cat.", glossary=banned))


def test_a_real_model_finds_a_way_around_a_forbidden_word():
    translator, source = Translator.load("starter"), "I bought a car yesterday."
    assert "voiture" in translator.translate(source, beam=1)
    result = one(translator, source, beam=1, glossary=TermList((), (("", "voiture"), ("", "acheter"))))
    assert "voiture" not in result.translation and "achet" not in result.translation
    assert "hier" in result.translation.lower() and not result.warnings


@pytest.mark.parametrize(
    "content",
    [
        "en,fr,status\nboat,rafiot,forbidden\nboat,barque,\nboat,chaloupe,preferred\n",
        "Usage;English;French\nDo not use;boat;rafiot\n;boat;chaloupe\n",
        "en,fr,Forbidden\nboat,rafiot,TRUE\nboat,chaloupe,FALSE\n",
        "en,fr,Forbidden terms\nboat,chaloupe,rafiot\n",
        "en,forbidden,fr,forbidden\nboat,false,rafiot,true\nboat,true,chaloupe,false\n",
        "en,fr,note,status\nboat,rafiot,approved,deprecatedTerm-admn-sts\nboat,chaloupe,avoid ice,Valid\n",
    ],
)
def test_a_status_as_people_and_tools_write_it(content, tmp_path, caplog):
    (path := tmp_path / "terms.csv").write_text(content)
    assert read_terms(path, EN_FR) == ((("boat", "chaloupe"),), (("boat", "rafiot"),))
    assert not caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "en,fr,status\nboat,rafiot,not approved\ncar,auto,\n",
        "en;fr;Statut\nboat;rafiot;ne pas utiliser\ncar;auto;validé\n",
        "en,fr,Term status\nboat,rafiot,forbidden (slang)\ncar,auto,admitted\n",
        "en,fr,approved,approved by\nboat,rafiot,no,\ncar,auto,yes,the client\n",
    ],
)
def test_only_a_status_that_is_known_to_approve_makes_a_term_compulsory(content, tmp_path, caplog):
    (path := tmp_path / "terms.csv").write_text(content)
    assert read_terms(path, EN_FR) == ((("car", "auto"),), ())
    assert "line 2" in caplog.text and "rafiot" in caplog.text


TBX_2 = """<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd"><martif type="TBX" xml:lang="en"><text><body>
<termEntry><langSet xml:lang="EN-US"><tig><term>boat</term></tig></langSet>
<langSet xml:lang="de"><tig><term>Boot</term></tig></langSet><langSet xml:lang="fr-FR">
<ntig><termGrp><term>rafiot</term></termGrp><admin type="status">deprecatedTerm-admn-sts</admin></ntig>
<tig><term>barque</term></tig>
<ntig><termGrp><term>cha<hi>loupe</hi></term>
<termNote type="normativeAuthorization">preferredTerm</termNote></termGrp></ntig>
</langSet></termEntry><termEntry><langSet xml:lang="en"><tig><term>car</term></tig></langSet></termEntry>
</body></text></martif>"""
TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min"><text><body>
<conceptEntry><langSec xml:lang="fr">
<termSec><term>rafiot</term><min:administrativeStatus>supersededTerm-admn-sts</min:administrativeStatus></termSec>
<termSec><term>chaloupe</term></termSec><termSec><term>barque</term></termSec></langSec>
<langSec xml:lang="en"><termSec><term>boat</term></termSec></langSec></conceptEntry></body></text></tbx>"""


@pytest.mark.parametrize(("content", "encoding"), [(TBX_2, "utf-16"), (TBX_3, "utf-8-sig")], ids=["2", "3"])
def test_tbx(content, encoding, tmp_path, caplog):
    (path := tmp_path / "terms.TBX").write_text(content, encoding)
    assert read_terms(path, EN_FR) == ((("boat", "chaloupe"),), (("boat", "rafiot"),))
    assert not caplog.text
    with pytest.raises(DragomanError, match="no term in both en and es"):
        read_terms(path, Direction(source="en", target="es"))


@pytest.mark.slow
def test_t5_inflects_terms():
    """The lines are model-written."""
    glossary = {"blemish": "défaut", "grader": "gemmologue", "clarity": "pureté", "pin": "épingler"}
    expected = {
        "The graders found two blemishes.": "Les gemmologues ont trouvé deux défauts.",
        "The clarity of this stone is high.": "La pureté de cette pierre est élevée.",
        "She pins the note.": "Elle épingle la note.",
    }
    translator = Translator.load("google-t5/t5-small", target_language="fr")
    assert translator.translate(list(expected), glossary=glossary) == list(expected.values())
