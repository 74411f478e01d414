import pytest

from dragoman import DragomanError
from dragoman.models.config import Direction
from dragoman.translation.glossary.marking import open_glossary
from dragoman.translation.glossary.reading import read_terms
from tests.translation.scripted import linked, one, scripted, seen

EN_FR = Direction(source="en", target="fr")


@pytest.mark.parametrize(
    ("glossary", "source", "expected"),
    [
        ({"cat": "félin"}, "The Cat sees cats and catsup.", "Le félin voit félins et catsup."),
        ({"cat": "félin"}, "Cat is here.", "Félin est ici."),
        ({"cat": "iChat"}, "Cat is here.", "iChat est ici."),
        ({"cat": "félin"}, "THE CAT IS HERE", "LE FÉLIN EST ICI"),
        ({"cat": "félin"}, "Cat", "Félin"),
        ({"cat": "cœur"}, "The ca\u00adt's door.", "Le cœur's porte."),
        ({"red door": None}, "Open the Red Door now.", "Ouvrez le Red Door vite."),
        (
            {"the red": "A", "red wine list": "menu", "red": "B"},
            "Open the red wine list.",
            "Ouvrez le menu.",
        ),
        ({"cat": "félin"}, "Open /the/cat and cat.txt and `cat`.", "Ouvrez /the/cat et cat.txt et `cat`."),
        ({"door 11": "portail XI"}, "Open door 11 now.", "Ouvrez portail XI vite."),
        ({"Dvořák": "Dvorak", "C++": ""}, "Dvořák sees C++ now.", "Dvorak voit C++ vite."),
        ({"Cat": "Caterpillar", "cat": "félin"}, "The Cat sees the cat.", "Le Caterpillar voit le félin."),
        ({"cat": "un\nfélin"}, "We wait and cat.", "Nous attendons et un félin."),
    ],
)
def test_terms_come_out_as_asked(glossary, source, expected):
    assert scripted().translate(source, glossary=glossary) == expected


def test_a_term_that_the_model_gets_right_costs_nothing():
    translator = scripted()
    assert translator.translate("The cat is here.", glossary={"cat": "chat"}) == "Le chat est ici."
    assert seen(translator) == ["The cat is here."]


def test_a_term_is_required_where_the_models_own_word_stood():
    translator = scripted()
    result = one(translator, "We wait and the cat is here.", glossary={"cat": "félin"}, align=True)
    assert (result.translation, result.warnings) == ("Nous attendons et le félin est ici.", ())
    assert ("cat", "félin") in linked(result)
    assert seen(translator) == ["We wait and the cat is here.", "We wait and the félin is here."]


def test_a_stubborn_model_has_its_own_word_replaced():
    translator = scripted(lambda text: "Le chat est ici.")
    translator.scripted_engine.is_stubborn = True
    result = one(translator, "The cat is here.", glossary={"cat": "félin"})
    assert result.translation == "Le félin est ici."
    assert "“cat”" in result.warnings[0].message


@pytest.mark.parametrize(
    "content",
    [
        "coffee,café\nGit\n".encode(),
        "coffee\tcafé\r\n\r\nGit\t\r\n".encode("utf-16"),
        "Our terms;\n;\nEnglish;French\n coffee ;café\nGit;\n".encode("cp1252"),
        "id,fr,en,note\n1,café,coffee,a drink\n2,,Git,\n".encode("utf-8-sig"),
        'Term,Translation,Note\n"coffee","café","hot, black"\nGit,,\n'.encode(),
        "source,target\ncoffee,café\nGit,\n".encode(),
        ",coffee,café\n,Git,\n".encode(),
    ],
)
def test_a_file_is_read_as_people_save_it(content, tmp_path):
    (path := tmp_path / "terms.csv").write_bytes(content)
    assert read_terms(path, EN_FR).wanted == (("coffee", "café"), ("Git", ""))


def test_a_list_of_names_and_a_term_given_twice(tmp_path, caplog):
    (path := tmp_path / "terms.txt").write_text("Git\nRed Door\n")
    assert read_terms(path, EN_FR).wanted == (("Git", ""), ("Red Door", ""))
    path.write_text("cat,félin\ncat,chat\n")
    assert read_terms(path, EN_FR).wanted == (("cat", "félin"),)
    assert "line 2: “cat” is also on line 1" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no glossary file"),
        ("\n", "no terms"),
        ("cat,Katze,chat\ndog,Hund,chien\n", "line 1: there are more than two columns"),
        ("en,de\ncat,Katze\n", "fr"),
        ("cat," + "x" * 600, "limit of 500"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused(content, message, tmp_path):
    path = tmp_path / "terms.csv"
    if content:
        path.write_text(content)
    with pytest.raises(DragomanError, match=message) as caught:
        open_glossary(path, EN_FR)
    assert "columns=" not in str(caught.value)


def test_a_glossary_is_indexed_once_until_it_changes(tmp_path):
    (path := tmp_path / "terms.csv").write_text("cat,félin\n")
    assert open_glossary(path, EN_FR) is open_glossary(str(path), EN_FR)
    assert open_glossary({"a": "b"}, EN_FR) is open_glossary({"a": "b"}, EN_FR)
    path.write_text("cat,matou gris\n")
    assert scripted().translate("the cat", glossary=path) == "le matou gris"


def test_a_real_model_builds_its_sentence_around_a_term(cli, tmp_path):
    """The last resort puts a term in whatever the model does, but it warns."""
    (path := tmp_path / "terms.csv").write_text("car,fourgonnette\n")
    assert "une voiture" in cli("translate", "I bought a car yesterday.").out
    outcome = cli("translate", "--glossary", path, "I bought a car yesterday.")
    assert (outcome.out.split()[-2:], outcome.err) == (["fourgonnette", "hier."], "")


def test_the_command_does_not_overwrite_the_glossary(cli, tmp_path):
    (path := tmp_path / "terms.csv").write_text("car,fourgonnette\n")
    assert "also an input" in cli("translate", "--glossary", path, "-o", path, "Hello.").err
