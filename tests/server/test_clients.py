"""LibreTranslate's clients, as they are. Both default to public hosts, so each is given the address."""

import pytest
from deep_translator import LibreTranslator
from deep_translator.exceptions import AuthorizationException
from libretranslatepy import LibreTranslateAPI

from tests.server.serving import Fake, catalog_of, serving


@pytest.fixture(scope="module")
def url():
    with serving(catalog_of(Fake(), "en fr", "de fr"), "key") as client:
        yield str(client.base_url)


def test_libretranslatepy(url):
    api = LibreTranslateAPI(url, "key")
    assert api.translate("Café & tea", "en", "fr") == "CAFÉ & TEA"
    assert api.detect("Wo ist der Bahnhof?")[0]["language"] == "de"
    assert [language["name"] for language in api.languages()] == ["English", "German", "French"]


def test_deep_translator(url):
    translator = LibreTranslator("auto", "fr", api_key="key", custom_url=url)
    assert translator.translate("Café & tea, please") == "CAFÉ & TEA, PLEASE"
    assert translator.translate_batch(["One thing", "Thank you"]) == ["ONE THING", "THANK YOU"]
    with pytest.raises(AuthorizationException):
        LibreTranslator("en", "fr", api_key="wrong", custom_url=url).translate("word")
