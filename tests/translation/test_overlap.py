import threading
from itertools import count, islice

import pytest

from dragoman.translation import pipeline
from tests.translation.scripted import scripted, seen, word_for_word

LINES = [f"The cat costs {number} and {'we wait and ' * (number % 3)}the dog is here." for number in range(9)]


@pytest.fixture(autouse=True)
def small_windows(monkeypatch):
    monkeypatch.setattr(pipeline, "WINDOW", 2)


def in_windows(script):
    translator = scripted(script)
    translator.scripted_engine.has_threads = True
    return translator


def test_sentences_in_windows_come_out_as_they_do_together():
    def losing_a_number(sentence):
        return word_for_word(sentence).replace("4 ", "")

    lines, translator = [*LINES, LINES[0]], in_windows(losing_a_number)
    together = scripted(losing_a_number)
    assert list(translator.translate_detailed(lines)) == list(together.translate_detailed(lines))
    assert sorted(seen(translator)) == sorted(seen(together))


def test_one_window_is_searched_while_another_waits():
    both = threading.Barrier(2, timeout=20)

    def meeting(sentence):
        if sentence in LINES[:2]:
            both.wait()

    lines = [LINES[2], LINES[1], LINES[0], "We wait."]
    assert in_windows(meeting).translate(lines) == list(map(word_for_word, lines))


def test_an_error_in_a_window_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        in_windows(lambda sentence: 1 / 0 if "7" in sentence else None).translate(LINES)


def test_an_endless_text_is_read_only_a_few_windows_ahead():
    numbers = count()
    results = in_windows(lambda sentence: None).translate_detailed(f"We wait {n}." for n in numbers)
    assert [one.translation for one in islice(results, 2)] == [word_for_word(f"We wait {n}.") for n in (0, 1)]
    assert next(numbers) <= 10
