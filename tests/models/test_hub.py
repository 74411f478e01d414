"""Downloads, against a stand-in for the Hub on this machine's loopback address."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from tests.models.checkpoints import save_marian, save_t5

COMMIT = "a" * 40
OPUS = "Helsinki-NLP/opus-mt-en-fr"


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        path = self.path.partition("?")[0].strip("/")
        name, _, file = path.removeprefix("api/models/").partition("/resolve/main/")
        folder = self.server.root / name
        if self.server.refusing:
            self.answer(403, b"")
        elif not folder.is_dir():
            self.answer(404, b"", {"X-Error-Code": "RepoNotFound"})
        elif not file:
            files = [{"rfilename": one.name} for one in folder.iterdir()]
            self.answer(200, json.dumps({"id": name, "sha": COMMIT, "siblings": files}).encode())
        else:
            content = (folder / file).read_bytes()
            headers = {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha256(content).hexdigest()}
            cut = self.command == "GET" and file == self.server.cutting
            self.answer(200, content[:100] if cut else content, headers)

    do_HEAD = do_GET

    def answer(self, status, content, headers=None):
        self.send_response(status)
        for header in {"Content-Length": len(content), **(headers or {})}.items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.root, server.requests, server.refusing, server.cutting = tmp_path / "hub", 0, False, None
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "downloads"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("DRAGOMAN_CACHE", str(tmp_path / "cache"))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_the_pairs_opus_model_is_downloaded_once(hub, cli):
    save_marian(hub.root / OPUS, file="zip")
    first = cli("translate", "--from", "en", "--to", "fr", "--raw", "Thank you.")
    assert (first.status, f"Downloading {OPUS}" in first.err) == (0, True)
    requests = hub.requests
    assert cli("translate", "--from", "EN-us", "--to", "fr", "--raw", "Thank you.").out == first.out
    assert hub.requests == requests


def test_the_next_best_model_is_taken_aloud_and_then_needs_no_network(hub, cli):
    save_t5(hub.root / "google-t5/t5-small")
    first = cli("translate", "--from", "en", "--to", "de", "--raw", "Thank you.")
    assert "no model Helsinki-NLP/opus-mt-en-de" in first.err
    requests = hub.requests
    second = cli("translate", "--from", "en", "--to", "de", "--raw", "Thank you.")
    assert (second.status, "Using google-t5/t5-small" in second.err, hub.requests) == (0, True, requests)


def test_starter_is_the_last_resort_and_otherwise_training_is_explained(hub, cli):
    assert "Using starter" in cli("translate", "--from", "en", "--to", "fr", "Thank you.").err
    refused = cli("translate", "--from", "ne", "--to", "he", "नमस्ते")
    assert (refused.status, "dragoman train CORPUS --from ne --to he" in refused.err) == (2, True)


def test_with_no_languages_starter_answers_at_once(hub, cli):
    assert (cli("translate", "Thank you.").status, hub.requests) == (0, 0)


def test_each_failure_is_told_apart(hub, cli):
    save_marian(hub.root / OPUS)
    (hub.root / "some/gpt").mkdir(parents=True)
    (hub.root / "some/gpt/config.json").write_text('{"model_type": "gpt2"}')

    def message(name, *options):
        outcome = cli("translate", "-m", name, *options, "Thank you.")
        assert outcome.status == 2
        return outcome.err

    assert "There is no model some/typo" in message("some/typo")
    assert "architecture is gpt2" in message("some/gpt")
    hub.cutting = "model.safetensors"
    assert "cut short at model.safetensors" in message(OPUS)
    hub.cutting = None
    assert "does not cover en to de" in message(OPUS, "--from", "en", "--to", "de")
    hub.refusing = True
    assert "refused to give it (HTTP 403)" in message("some/other")
    hub.shutdown()
    hub.server_close()
    assert "no network connection" in message("some/other")
    assert cli("translate", "-m", OPUS, "--raw", "Thank you.").status == 0
