import json
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPResponse

import pytest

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

KEY = "clé secrète"


@pytest.fixture(scope="module")
def guarded():
    small = {"body_bytes": 4_000, "file_bytes": 4_000, "characters": 100, "texts": 3, "glossary_terms": 2}
    with serving(catalog_of(Fake()), KEY, explained_characters=20, **small) as client:
        yield client


def answer_on(connection):
    """Everything up to the closing of the connection."""
    head, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")
    return int(head.split()[1]), list(json.loads(body))


def test_the_key_guards_every_route_that_does_work(guarded):
    paths = [
        path for path, methods in guarded.get("/openapi.json").json()["paths"].items() if "post" in methods
    ]
    assert set(paths) > {"/detect", "/explain", "/suggest", "/translate", "/translate_file"}
    for path in paths:
        assert "needs an API key" in error_of(guarded.post(path))
        assert "needs an API key" in error_of(guarded.post(path, json={"api_key": [KEY]}))
        assert "wrong" in error_of(guarded.post(path, json={"api_key": KEY[:-1]}), 403)
    assert ask(guarded, "a", api_key=KEY).json() == {"translatedText": "A"}
    assert guarded.get("/frontend/settings").json()["keyRequired"]


@pytest.mark.parametrize(
    ("path", "fields", "limit"),
    [
        ("/translate", {"q": ["a" * 60] * 2}, "120 characters, and the limit is 100"),
        ("/translate", {"q": ["a"] * 4}, "4 texts, and the limit is 3"),
        ("/translate", {"q": "a", "glossary": dict.fromkeys("abc", "")}, "3 glossary terms"),
        ("/translate", {"q": "a", "glossary": {"a": "b" * 100}}, "101 characters of glossary"),
        ("/detect", {"q": "a" * 101}, "the limit is 100"),
        ("/explain", {"q": "a" * 21}, "the limit is 20"),
    ],
)
def test_limits_are_named(guarded, path, fields, limit):
    assert limit in error_of(guarded.post(path, json=EN_FR | fields | {"api_key": KEY}))


@pytest.mark.parametrize(
    "opening",
    [
        request_head(4_001),
        request_head(8_001, "/translate_file"),
        request_head(None, "/translate", "Transfer-Encoding: chunked")
        + b"1000\r\n"
        + b"a" * 0x1000
        + b"\r\n",
    ],
    ids=["declared", "file", "chunked"],
)
def test_an_oversized_body_is_refused_before_it_has_come(guarded, opening):
    with connect(guarded) as connection:
        connection.sendall(opening)
        assert answer_on(connection) == (413, ["error"])


@pytest.mark.parametrize(
    "opening", [b"POST /translate?q=" + b"a" * 5_000, request_head("many")], ids=["long", "bad"]
)
def test_a_broken_head_is_answered_in_the_error_form(guarded, opening):
    with connect(guarded) as connection:
        connection.sendall(opening)
        assert answer_on(connection) == (400, ["error"])


def test_a_body_that_stops_coming_gives_up_its_place(fake):
    with serving(catalog_of(fake), silence_seconds=0.05) as client, connect(client) as connection:
        connection.sendall(request_head(100) + b"q=")
        assert answer_on(connection) == (408, ["error"])


def test_headers_that_never_end_are_timed_out(fake):
    with serving(catalog_of(fake), header_seconds=0.5) as client:
        with connect(client) as silent, connect(client) as unfinished:
            unfinished.sendall(b"GET /health HTTP/1.1\r\nHost: loc")
            assert answer_on(unfinished) == (408, ["error"])
            assert silent.recv(1) == b""
        with connect(client) as reused:
            reused.sendall(request_head(0, "/nowhere"))
            (first := HTTPResponse(reused)).begin()
            assert (first.status, first.will_close, bool(first.read())) == (404, False, True)
            reused.sendall(b"GET /hea")
            assert answer_on(reused) == (408, ["error"])


def test_a_slow_translation_is_not_timed_out_as_headers_are(fake):
    with serving(catalog_of(fake), header_seconds=0.3) as client, ThreadPoolExecutor() as pool:
        held = pool.submit(ask, client, "wait")
        assert fake.waiting.acquire(timeout=30)
        with connect(client) as later:
            assert later.recv(1) == b""
        fake.release.set()
        assert held.result().is_success


def test_a_full_queue_refuses_at_once_and_recovers(fake):
    with serving(catalog_of(fake), requests=2) as client, ThreadPoolExecutor() as pool:
        held = []
        for _ in range(2):
            held.append(pool.submit(ask, client, "wait"))
            assert fake.waiting.acquire(timeout=30)
        refused = ask(client, "a")
        assert "busy" in error_of(refused, 429) and refused.headers["retry-after"]
        assert client.get("/health").is_success
        fake.release.set()
        assert [one.result().json() for one in held] == [{"translatedText": "WAIT"}] * 2
        assert ask(client, "a").is_success


def test_uploads_have_a_shorter_queue(fake):
    sent = {"files": {"file": ("a.txt", b"wait")}, "data": EN_FR}
    with serving(catalog_of(fake), files=1) as client, ThreadPoolExecutor() as pool:
        held = pool.submit(client.post, "/translate_file", **sent)
        assert fake.waiting.acquire(timeout=30)
        assert error_of(client.post("/translate_file"), 429)
        assert ask(client, "a").is_success
        fake.release.set()
        assert held.result().is_success


def test_the_work_of_a_client_that_left_is_dropped(fake, caplog):
    body = json.dumps(EN_FR | {"q": ["wait", *(f"Sentence {n} of a long document." for n in range(500))]})
    with serving(catalog_of(fake), requests=1) as client:
        with connect(client) as connection:
            connection.sendall(request_head(len(body)) + body.encode())
            assert fake.waiting.acquire(timeout=30)
        eventually(lambda: ask(client, "next").is_success)
        fake.release.set()
        assert ask(client, "last").is_success
    assert fake.calls[1:] == [["next"], ["last"]]
    assert not caplog.records


def test_a_failure_is_logged_without_the_text(client, caplog):
    private = "crash " + "my diary"
    assert private not in error_of(ask(client, private), 500)
    assert "KeyError" in caplog.text and "diary" not in caplog.text


@pytest.mark.parametrize(
    "origin",
    ["chrome-extension://abcdef", "moz-extension://12-ab", "http://localhost:3000", "http://[::1]:80"],
)
def test_extensions_and_local_pages_may_call(client, origin):
    asking = {"access-control-request-method": "POST", "access-control-request-headers": "content-type"}
    preflight = client.options("/translate", headers={"origin": origin} | asking)
    answer = client.post("/translate", json=EN_FR | {"q": "a"}, headers={"origin": origin})
    for response in (preflight, answer):
        assert (response.status_code, response.headers["access-control-allow-origin"]) == (200, "*")


STRANGERS = [
    {"origin": "https://site.example"},
    {"origin": "null"},
    {"origin": "http://localhost.example"},
    {"host": "site.example:5000"},
    {"host": "127.0.0.1.example", "origin": "http://127.0.0.1.example"},
]


@pytest.mark.parametrize("headers", STRANGERS)
def test_other_sites_need_a_key(client, guarded, headers):
    fields = EN_FR | {"q": "a", "api_key": KEY}
    assert "API key" in error_of(client.post("/translate", data=fields, headers=headers), 403)
    assert guarded.post("/translate", data=fields, headers=headers).is_success


def test_a_site_with_a_wrong_key_can_read_why(guarded):
    refused = guarded.post("/translate", data={"api_key": "x"}, headers=STRANGERS[0])
    assert (refused.status_code, refused.headers["access-control-allow-origin"]) == (403, "*")


def test_an_open_server_answers_to_any_name_but_not_to_other_sites(fake):
    own = {"host": "office.example:5000", "origin": "http://office.example:5000"}
    with serving(catalog_of(fake), loopback_only=False) as client:
        assert client.get("/languages", headers=own).is_success
        assert error_of(client.get("/languages", headers=own | STRANGERS[0]), 403)
