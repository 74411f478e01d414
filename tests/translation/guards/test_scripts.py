"""Letters that leak from the source's script. The sentences are model-written."""

import string

import pytest

from dragoman.text.subwords import learn_vocabulary
from tests.translation import scripted as scripting
from tests.translation.scripted import kinds, one, scripted


@pytest.fixture(autouse=True)
def several_scripts(monkeypatch):
    letters = string.ascii_letters + string.digits + ".-β重五" + "".join(map(chr, range(0x430, 0x450)))
    vocabulary = learn_vocabulary([" ".join(letters + "यो नेटवर्क हो ले")], 130, byte_fallback=False)
    monkeypatch.setattr(scripting, "vocabulary", lambda: vocabulary)


@pytest.mark.parametrize(
    ("languages", "source", "written", "leaks"),
    [
        (("ne", "en"), "यो नेटवर्क हो", "This is नेटवर्क", True),
        (("ru", "en"), "это сеть", "It is a neть", True),
        (("en", "ne"), "This is a network", "यो नेटwork हो", True),
        (("en", "ru"), "It is a network", "это сеwork", True),
        (("en", "ne"), "This is grep", "यो grepले हो", False),
        (("en", "ne"), "This is Linux", "यो Linuxले हो", False),
        (("en", "zh"), "Five kilos", "重五kg", False),
        (("el", "en"), "β-blocker now", "A β-blocker", False),
        (("en", "fr"), "The word сеть", "Le mot сеть", False),
    ],
)
def test_a_leak_is_told_from_a_word_that_may_stay(languages, source, written, leaks):
    assert ("script" in kinds(one(scripted(lambda _: written, languages=languages), source))) == leaks


@pytest.mark.parametrize(
    ("languages", "source", "leaking", "sound"),
    [
        (("ne", "en"), "यो नेटवर्क हो", "This is नेटवर्क", "This is a network"),
        (("en", "ne"), "This is a GSM network", "यो GSM नेटwork हो", "यो GSM नेटवर्क हो"),
    ],
)
def test_a_beam_full_of_leaks_is_searched_again_without_those_letters(languages, source, leaking, sound):
    result = one(scripted(lambda _: [*[leaking] * 9, sound], languages=languages), source)
    assert (result.translation, kinds(result)) == (sound, [])
