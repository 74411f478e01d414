"""`serve --memory`, `--glossary` and `--corrections`."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from dragoman import DragomanError
from dragoman.corpus.reader import open_corpus
from dragoman.server.resources import Resources
from dragoman.translation.options import Options
from tests.server.serving import EN_FR, ask, catalog_of, error_of, serving_files
from tests.translation.scripted import scripted

CAT, MATOU = "The cat is here.", "Le matou est là."


@pytest.fixture
def written(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def translated(client, q, **fields):
    return ask(client, q, **fields).json()["translatedText"]


def suggest(client, q, s, **fields):
    return client.post("/suggest", data=EN_FR | {"q": q, "s": s} | fields)


def test_a_memory_serves_text_html_and_files(written):
    memory = written("memory.tsv", f"{CAT}\t{MATOU}\nWe wait 3 days.\tPatientons 3 jours.\n")
    with serving_files(scripted(), memories=[memory]) as client:
        answer = ask(client, [CAT, "We wait 4 days.", "Red wine."], matches=True).json()
        assert translated(client, f"<p>{CAT}</p>", format="html") == f"<p>{MATOU}</p>"
        upload = client.post("/translate_file", data=EN_FR, files={"file": ("a.txt", CAT)}).json()
        assert client.get(upload["translatedFileUrl"]).text == MATOU
    assert answer["translatedText"] == [MATOU, "Patientons 4 jours.", "Rouge vin."]
    [exact], [near], none = answer["matches"]
    assert exact == {"similarity": 1, "source": CAT, "target": MATOU}
    assert (near["source"], 0.5 < near["similarity"] < 1, none) == ("We wait 3 days.", True, [])


def test_two_parallel_files_are_one_memory(written):
    with serving_files(scripted(), memories=[written("old.en", CAT), written("old.fr", MATOU)]) as client:
        assert translated(client, CAT) == MATOU


def test_a_file_serves_only_the_languages_that_it_holds(written):
    unnamed, german = written("a.tsv", f"{CAT}\t{MATOU}\n"), written("b.csv", "en,de\nWe wait.,Wir warten.\n")
    catalog = catalog_of(scripted(), "en fr", "en de", "de en")
    resources = Resources(catalog, [unnamed, german])
    assert [resources.added_to(Options(), offer).memory for offer in catalog.offers] == [
        [unnamed],
        [german],
        [german],
    ]


def test_a_requests_terms_come_before_the_servers(written):
    with serving_files(scripted(), glossary=written("terms.csv", "en,fr\ncat,matou\ndog,cabot\n")) as client:
        assert translated(client, "The cat sees the dog.") == "Le matou voit le cabot."
        assert (
            translated(client, "The cat sees the dog.", glossary={"dog": "clebs"})
            == "Le matou voit le clebs."
        )


@pytest.mark.parametrize(
    ("option", "name", "text", "message"),
    [
        ("--memory", "absent.tsv", None, "absent.tsv"),
        ("--memory", "other.csv", "de,it\nJa.,Sì.\n", "other.csv"),
        ("--glossary", "absent.csv", None, "no glossary file"),
        ("--corrections", "memory.tmx", None, "not a TSV or CSV"),
    ],
)
def test_a_bad_file_is_reported_before_serving(tmp_path, written, option, name, text, message):
    path = written(name, text) if text else tmp_path / name
    files = {"--memory": {"memories": [path]}, "--glossary": {"glossary": path}}
    with pytest.raises(DragomanError, match=message):
        Resources(catalog_of(scripted()), **files.get(option, {"corrections": path}))


def test_corrections_never_go_into_the_glossary(written):
    terms = written("terms.csv", "en,fr\ncat,matou\n")
    with pytest.raises(DragomanError, match=r"terms\.csv"):
        Resources(catalog_of(scripted()), glossary=terms, corrections=terms)


def test_with_no_file_named_a_suggestion_is_refused_and_nothing_is_written(written, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    memory = written("memory.tsv", "Yes.\tOui.\n")
    with serving_files(scripted(), memories=[memory]) as client:
        assert "keeps no corrections" in error_of(suggest(client, CAT, MATOU), 403)
        assert client.get("/frontend/settings").json()["suggestions"] is False
    assert (list(tmp_path.iterdir()), memory.read_text()) == ([memory], "Yes.\tOui.\n")


def test_a_suggestion_is_on_the_disk_before_the_answer_and_beats_the_memory(written, tmp_path, monkeypatch):
    files = {
        "memories": [written("memory.tsv", f"{CAT}\tVoici le chat.\n")],
        "corrections": tmp_path / "new.tsv",
    }
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_size))
    with serving_files(scripted(), **files) as client:
        assert translated(client, CAT) == "Voici le chat."
        for wanted in ("Le minet est là.", MATOU):
            assert suggest(client, CAT, wanted).json() == {"success": True}
            assert files["corrections"].stat().st_size in synced
            assert translated(client, CAT) == wanted
    with serving_files(scripted(), **files) as restarted:
        assert translated(restarted, CAT) == MATOU


def test_a_suggestion_for_wrapped_text_is_found_again(tmp_path):
    wrapped = "The cat sees the dog and the red wine and\nthe open door today."
    with serving_files(scripted(), corrections=tmp_path / "new.tsv") as client:
        assert suggest(client, wrapped, MATOU).is_success
        assert translated(client, wrapped) == MATOU


def test_suggestions_that_come_at_once_are_all_kept_whole(tmp_path):
    pairs = [(f'Line "{number}", of many.', f"Ligne « {number} » ; parmi d'autres.") for number in range(20)]
    with (
        serving_files(scripted(), corrections=tmp_path / "new.csv") as client,
        ThreadPoolExecutor(8) as users,
    ):
        assert all(answer.is_success for answer in users.map(lambda pair: suggest(client, *pair), pairs))
    assert sorted(one[:2] for one in open_corpus([tmp_path / "new.csv"], "en", "fr")) == sorted(pairs)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"s": " "}, "needs both"),
        ({"s": ""}, "s is missing"),
        ({"target": "de"}, "does not translate into de"),
    ],
)
def test_a_bad_suggestion_writes_nothing(tmp_path, fields, message):
    with serving_files(scripted(), corrections=tmp_path / "new.tsv") as client:
        assert message in error_of(client.post("/suggest", json=EN_FR | {"q": CAT, "s": MATOU} | fields))
    assert not list(tmp_path.iterdir())
