"""A sentence with a pronoun sees the sentence before it. The sentences are model-written."""

import pytest

from dragoman import Translator
from tests.translation.scripted import linked, one, scripted, vocabulary


def contexts(translator):
    return [vocabulary().decode(one.context) for one in translator.scripted_engine.requests]


def test_only_a_sentence_that_points_back_gets_the_one_before():
    translator = scripted({"The door is here. It is red.": "Elle est rouge."})
    result = translator.translate("The door is here. It is red. The cat is here.\nIt is here.")
    assert result == "Le porte est ici. Elle est rouge. Le chat est ici.\nIt est ici."
    assert contexts(translator) == ["", "", "", "Le porte est ici."]


def test_the_sentence_before_may_come_from_the_memory_or_the_user(tmp_path):
    (path := tmp_path / "memory.tsv").write_text("en\tfr\nThe door is here.\tLe portail est ici.\n")
    for options in ({"memory": path, "min_match": 1}, {"prefix": "Le portail est ici. "}):
        translator = scripted({"The door is here. It is red.": "Il est rouge."})
        result = one(translator, "The door is here. It is red.", **options)
        assert result.translation == "Le portail est ici. Il est rouge."
        assert contexts(translator) == ["Le portail est ici."]


@pytest.mark.slow
def test_t5_makes_a_pronoun_agree():
    translator = Translator.load("google-t5/t5-small", "en", "fr")
    result = one(translator, "The tables are old. They are heavy.", align=True)
    assert result.translation.endswith("Elles sont lourdes.")
    assert ("heavy", "lourdes") in linked(result)
