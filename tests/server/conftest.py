import pytest

from tests.server.serving import Fake, catalog_of, serving


@pytest.fixture
def fake():
    translator = Fake()
    yield translator
    translator.release.set()


@pytest.fixture(scope="module")
def client():
    with serving(catalog_of(Fake(), "en fr", "en de", "de fr", "en pt-BR", "en he")) as opened:
        yield opened


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("DRAGOMAN_API_KEY", raising=False)
