"""A real server on loopback, in a thread, with translators whose every move is known."""

import re
import socket
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import httpx

from dragoman.alignment.links import Doubt, Link
from dragoman.server.app import create_app
from dragoman.server.catalog import Catalog, Offer
from dragoman.server.limits import Limits
from dragoman.server.resources import Resources
from dragoman.server.run import bind, http_server
from dragoman.translation.prefix import NextWord
from dragoman.translation.results import Alternative, Problem, Translation
from tests.documents.fakes import Identity

EN_FR = {"source": "en", "target": "fr"}


class Fake(Identity):
    """Writes in capitals. It warns of "doubt", fails on "crash", and on "wait" waits for `release`."""

    def __init__(self):
        super().__init__()
        self.calls, self.waiting, self.release = [], threading.Semaphore(0), threading.Event()

    def word(self, word):
        return word.upper()

    def translate_with(self, passages, options):
        self.calls.append([passage.text for passage in passages])
        if any("wait" in passage.text for passage in passages):
            self.waiting.release()
            assert self.release.wait(30)
        for result in super().translate_with(passages, options):
            if "crash" in result.source:
                raise KeyError(result.source)
            yield self._embellished(result, options.n_best, options.glossary or {})

    def _embellished(self, result, n_best, glossary):
        text = result.translation
        for term, wanted in glossary.items():
            text = text.replace(term.upper(), wanted or term)
        doubtful = [one.source for one in result.sentences if "doubt" in result.source[slice(*one.source)]]
        return replace(
            result,
            translation=text,
            warnings=tuple(Problem("doubt", "This may be wrong.", span) for span in doubtful),
            alternatives=tuple(Alternative(f"{text} {rank}", -rank) for rank in range(1, n_best)),
        )


class Lowering(Fake):
    def word(self, word):
        return word.lower()


class Finishing(Fake):
    """Doubts the word BANK, and knows others for it. What it writes after a prefix is in small letters."""

    OTHERS = ("SHORE", "RIVERSIDE")

    def translate_with(self, passages, options):
        for passage, result in zip(passages, super().translate_with(passages, options), strict=True):
            text = (
                self._finished(passage.prefix, result.translation) if passage.prefix else result.translation
            )
            doubts = tuple(Doubt(found.span(), 0.25) for found in re.finditer("(?i)bank", text))
            links = _in_order(passage.text, text) if passage.prefix else result.alignment
            result = replace(result, translation=text, alignment=links)
            yield (
                replace(result, doubts=doubts, confidence=0.5 if doubts else 1)
                if options.confidence
                else result
            )

    def _finished(self, prefix, translation):
        *whole, begun = prefix.split(" ")
        own, *rest = translation.lower().split(" ")[len(whole) :] or [""]
        word = next((one for one in (own, *self.OTHERS) if one.startswith(begun)), begun)
        return " ".join([*whole, word, *rest])

    def next_words(self, source, prefix, options, count):
        return [NextWord(word, Translation(source, prefix + word)) for word in ("BANK", *self.OTHERS)]

    def align(self, pairs, **options):
        return [SimpleNamespace(links=_in_order(*pair)) for pair in pairs]


def _in_order(source, target):
    spans = ([word.span() for word in re.finditer(r"\w+", text)] for text in (source, target))
    return tuple(map(Link, *spans))


def catalog_of(translator, *offers):
    """An offer is "en fr", or "en fr model"."""
    codes = [[*offer.split(), "fake"][:3] for offer in offers or ["en fr"]]
    return Catalog(Offer(model, source, target, lambda: translator) for source, target, model in codes)


@contextmanager
def serving(catalog, api_key=None, loopback_only=True, resources=None, port=0, **limits):
    """Yields a client. The server listens on loopback, whatever `loopback_only` tells the application."""
    limits = Limits(**limits)
    server = http_server(create_app(catalog, 1, limits, api_key, loopback_only, resources), limits)
    with bind("127.0.0.1", port) as listener:
        listener.listen()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(base_url=url, trust_env=False, verify=False, timeout=30) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join(30)


def serving_files(translator, *offers, memories=(), glossary=None, corrections=None, port=0):
    catalog = catalog_of(translator, *offers)
    return serving(catalog, resources=Resources(catalog, memories, glossary, corrections), port=port)


def ask(client, q, **fields):
    return client.post("/translate", json={"q": q, **EN_FR, **fields})


def error_of(response, status=400):
    assert (response.status_code, list(response.json())) == (status, ["error"])
    return response.json()["error"]


def connect(client):
    return socket.create_connection(("127.0.0.1", client.base_url.port), timeout=30)


def request_head(length, path="/translate", *more):
    lines = [
        f"POST {path} HTTP/1.1",
        "Host: localhost",
        *([f"Content-Length: {length}"] if length else []),
        *more,
    ]
    return "\r\n".join([*lines, "", ""]).encode()


def eventually(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("it never happened")


def texts_of(links, source, target):
    spans = [link if isinstance(link, Link) else Link(link["source"], link["target"]) for link in links]
    return [(source[slice(*link.source)], target[slice(*link.target)]) for link in spans]
