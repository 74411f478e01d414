import re
from pathlib import Path

import pytest

from dragoman import languages
from dragoman.languages import facts, known_languages


@pytest.mark.parametrize("language", sorted(known_languages()))
def test_every_key_is_one_that_the_english_file_explains(language):
    explained = set(re.findall(r"\w+", Path(languages.__file__).with_name("en.toml").read_text("utf-8")))
    assert facts(language).keys() <= explained


def test_a_region_overrules_its_language_and_an_unknown_language_has_no_facts():
    assert [facts(code)["quotes"] for code in ("de", "de-AT", "de-CH")] == ["„“", "„“", "«»"]
    assert facts("xx") == facts(None) == facts("../fr") == {}
