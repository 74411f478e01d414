"""`dragoman serve`, and real models behind it."""

import json
import logging
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import httpx
import pytest

from dragoman import DragomanError, Translator
from dragoman.models.config import Direction
from dragoman.models.folder import save_model
from dragoman.server import catalog as catalogs
from dragoman.server.catalog import load_catalog
from dragoman.server.run import announce, bind
from tests.server.serving import (
    EN_FR,
    Fake,
    ask,
    catalog_of,
    connect,
    error_of,
    eventually,
    request_head,
    serving,
)
from tests.tiny import tiny_folder, tiny_model

TEXT = "The red car is very fast."
WITHOUT_TORCH = "import sys; sys.modules['torch'] = None; from dragoman.cli.app import main; main()"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_folder(tmp_path_factory.mktemp("private") / "mine")


def folder_with(path, *directions):
    model = tiny_model()
    save_model(replace(model, config=model.config.model_copy(update={"directions": directions})), path)
    return str(path)


def codes(catalog):
    return [(offer.model, offer.source, offer.target) for offer in catalog.offers]


def test_the_server_gives_what_the_library_gives(folder):
    [expected] = Translator.load(folder, threads=1).translate_detailed([TEXT], align=True)
    with serving(load_catalog([str(folder)], threads=1)) as client:
        answer = ask(client, TEXT, alignment=True).json()
        explained = client.post("/explain", json=EN_FR | {"q": TEXT, "translation": "Merci."}).json()
        assert "is empty" in error_of(client.post("/explain", json=EN_FR | {"q": ""}))
    assert answer["translatedText"] == expected.translation
    assert answer["alignment"] == expected.to_json()["alignment"]
    assert (explained["model"], explained["target"]["text"]) == ("mine", "Merci.")


def test_a_real_model_follows_the_glossary():
    with serving(load_catalog(["starter"], threads=1)) as client:
        plain = ask(client, "The book is on the table.", warnings=True).json()
        guided = ask(client, "The book is on the table.", warnings=True, glossary={"book": "manuel"}).json()
    assert plain == {"translatedText": "Le livre est sur la table.", "warnings": []}
    assert (guided["translatedText"].partition(" ")[2], guided["warnings"]) == (
        "manuel est sur la table.",
        [],
    )


def test_one_engine_serves_all_the_directions_of_a_model(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(catalogs, "open_engine", lambda *arguments: opened.append(arguments))
    both = folder_with(
        tmp_path / "two", Direction(source="en", target="fr"), Direction(source="en", target="de")
    )
    assert codes(load_catalog([both, both])) == [("two", "en", "fr"), ("two", "en", "de")]
    assert len(opened) == 1
    assert codes(load_catalog([both], targets=["de"])) == [("two", "en", "de"), ("two", "en", "fr")]


def test_two_models_that_meet_in_english_serve_the_pair_between(tmp_path):
    inward = folder_with(tmp_path / "in", Direction(source="fr", target="en"))
    outward = folder_with(tmp_path / "out", *(Direction(source="en", target=code) for code in ("de", "fr")))
    catalog = load_catalog([inward, outward], ["fr"], ["de"], "torch", 1)
    assert codes(catalog) == [
        ("in+out", "fr", "de"),
        ("in", "fr", "en"),
        ("out", "en", "de"),
        ("out", "en", "fr"),
    ]
    with serving(catalog) as client:
        fields = {"q": "vélo", "source": "fr", "target": "de", "glossary": {"vélo": "Fahrrad"}}
        assert client.post("/translate", json=fields).json() == {"translatedText": "Fahrrad"}
        assert client.get("/frontend/settings").json()["models"][0]["throughEnglish"] == [["fr", "de"]]
        assert "needs one model" in client.post("/explain", json=fields).json()["error"]


def test_folders_of_one_name_are_told_apart(folder, tmp_path):
    twin = tiny_folder(tmp_path / "mine")
    assert load_catalog([str(folder), str(twin)], engine="torch", threads=1).models == ["mine", "mine-2"]


def test_a_model_that_does_not_say_its_languages_must_be_told(tmp_path):
    vague = folder_with(
        tmp_path / "any", Direction(source=None, target=None, prompt="{source} to {target}: ")
    )
    with pytest.raises(DragomanError, match="Give source_language= and target_language="):
        load_catalog([vague])
    catalog = load_catalog([vague], ["en", "FR"], ["fr", "en"], "torch", 1)
    assert codes(catalog) == [("any", "en", "fr"), ("any", "fr", "en")]


@pytest.mark.parametrize(
    ("address", "key", "warns"),
    [
        ("127.0.0.1", None, False),
        ("::1", None, False),
        ("0.0.0.0", None, True),
        ("::", None, True),
        ("::", "k", False),
    ],
)
def test_opening_wider_with_no_key_warns(caplog, address, key, warns):
    announce(catalog_of(Fake()), address, 5000, key)  # Only the words: nothing listens.
    warnings = [record.getMessage() for record in caplog.records if record.levelno == logging.WARNING]
    assert ["DRAGOMAN_API_KEY" in warning for warning in warnings] == [True] * warns


def test_mistakes_are_reported_before_serving(cli, folder):
    with bind("127.0.0.1", 0) as taken:
        taken.listen()
        clash = cli("serve", "-m", folder, "--port", taken.getsockname()[1])
    assert clash.status == 2 and "Choose another --port" in clash.err
    assert "The API key is empty" in cli("serve", "--port", 0, "--api-key", "").err
    assert "does not cover any language to de" in cli("serve", "--port", 0, "-m", folder, "--to", "de").err


@contextmanager
def started(folder):
    command = [sys.executable, "-c", WITHOUT_TORCH, "serve", "-m", folder, "--port", "0", "--threads", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            url = next(
                found[0] for line in process.stdout if (found := re.search(r"http://127.0.0.1:\d+", line))
            )
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
                yield process, client
        finally:
            process.kill()


def refuses_connections(client):
    try:
        connect(client).close()
    except ConnectionError:
        return True
    return False


@pytest.mark.slow
def test_the_command_works_without_torch_logs_no_text_and_finishes_on_sigterm(folder, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_API_KEY", "key")
    fields = EN_FR | {"q": TEXT, "api_key": "key"}
    body = json.dumps(fields).encode()
    with started(folder) as (process, client), connect(client) as in_flight:
        assert error_of(ask(client, TEXT, api_key="other"), 403)
        expected = client.post("/translate", params=fields).content
        explained = client.post("/explain", json=fields | {"translation": "Merci."}).json()
        assert explained["alignment"] and explained["attention"]
        assert client.post(
            "/translate_file", data=fields, files={"file": ("diary.txt", b"A dog.")}
        ).is_success

        in_flight.sendall(request_head(len(body), "/translate", "Expect: 100-continue"))
        assert b" 100 " in in_flight.recv(1000)
        process.send_signal(signal.SIGTERM)
        eventually(lambda: refuses_connections(client))
        in_flight.sendall(body)
        assert in_flight.makefile("rb").read().endswith(b"\r\n\r\n" + expected)
        assert (process.wait(30), process.stdout.read()) == (0, "")
