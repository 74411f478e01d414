import threading

import pytest

from tests.translation.scripted import scripted, seen, word_for_word

LINES = [f"The cat costs {number} and {'we wait and ' * (number % 3)}the dog is here." for number in range(9)]


def in_parts(script):
    translator = scripted(script)
    translator.scripted_engine.busy_rows = 1
    return translator


def test_sentences_in_parts_come_out_as_they_do_together():
    def losing_a_number(sentence):
        return word_for_word(sentence).replace("4 ", "")

    lines, translator = [*LINES, LINES[0]], in_parts(losing_a_number)
    together = scripted(losing_a_number)
    assert list(translator.translate_detailed(lines)) == list(together.translate_detailed(lines))
    assert sorted(seen(translator)) == sorted(seen(together))


def test_one_part_is_searched_while_another_waits():
    both = threading.Barrier(2, timeout=20)

    def meeting(sentence):
        if sentence in LINES[:2]:
            both.wait()

    lines = [LINES[2], LINES[1], LINES[0], "We wait."]  # By length, the two that meet are in two parts.
    assert in_parts(meeting).translate(lines) == list(map(word_for_word, lines))


def test_an_error_in_a_part_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        in_parts(lambda sentence: 1 / 0 if "7" in sentence else None).translate(LINES)
