import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest

from dragoman.evaluation.scores import corpus_scores, interval, measure

WORDS = ["le", "la", "Chat", "chien", "court,", "mange", "dans", "parc.", "très", "l'eau", "3,5", "vite"]
_random = random.Random(0)
REFERENCES = [" ".join(_random.choices(WORDS, k=_random.randint(2, 12))) for _ in range(60)]


def system(error_rate, seed):
    draw = random.Random(seed)
    return [" ".join(word for word in line.split() if draw.random() > error_rate) for line in REFERENCES]


def test_scores_signatures_and_intervals_are_sacrebleus():
    translations = system(0.3, 1)
    for ours, metric in zip(measure(translations, REFERENCES, "fr"), (BLEU(), CHRF()), strict=True):
        assert ours.score == pytest.approx(metric.corpus_score(translations, [REFERENCES]).score)
        assert ours.signature == str(metric.get_signature())
        assert ours.of([3, 7]) == pytest.approx(
            metric.corpus_score(translations[3:8:4], [REFERENCES[3:8:4]]).score
        )
        printed = metric.corpus_score(translations, [REFERENCES], n_bootstrap=1000).format(3, score_only=True)
        low, high = interval(ours.samples)
        assert (high - low) / 2 == pytest.approx(float(printed.split("±")[1].strip(" )")), rel=0.1)
        assert low < ours.score < high


def test_the_chrf_of_each_sentence_is_sacrebleus():
    translations = system(0.3, 1)
    expected = [CHRF().sentence_score(t, [r]).score for t, r in zip(translations, REFERENCES, strict=True)]
    assert measure(translations, REFERENCES, "fr")[1].of_each() == pytest.approx(expected)


@given(st.lists(st.tuples(*[st.text("ab .é", max_size=12)] * 2), min_size=1, max_size=5))
def test_empty_and_very_short_sentences_score_as_in_sacrebleu(pairs):
    translations, references = map(list, zip(*pairs, strict=True))
    bleu, chrf = measure(translations, references, "fr")
    expected = corpus_scores(translations, references, "fr")
    assert (bleu.score, chrf.score) == pytest.approx((expected.bleu, expected.chrf))


def test_the_paired_test_tells_a_real_difference_from_chance():
    good, same, alike, bad = (
        measure(system(*settings), REFERENCES, "fr")[0]
        for settings in ((0.2, 1), (0.2, 1), (0.2, 2), (0.5, 3))
    )
    assert good.p_value(same) == 1
    assert good.p_value(alike) > 0.05
    assert good.p_value(bad) == bad.p_value(good) < 0.01


def test_pairing_finds_a_steady_gain_that_lies_inside_the_intervals():
    worse = system(0.3, 1)
    better = [
        reference if len(reference.split()) - len(line.split()) == 1 and index % 2 else line
        for index, (line, reference) in enumerate(zip(worse, REFERENCES, strict=True))
    ]
    one, other = (measure(lines, REFERENCES, "fr")[1] for lines in (worse, better))
    assert interval(other.samples)[0] < interval(one.samples)[1]
    assert other.p_value(one) < 0.05


@pytest.mark.parametrize("language", ["zh-Latn", "ja-Latn", "ko", "qaa", None])
def test_a_script_with_spaces_is_cut_at_them(language):
    assert "tok:13a" in corpus_scores(["ni hao"], ["ni hao"], language).signature


@pytest.mark.parametrize(
    ("language", "tokenizer"),
    [(code, "zh") for code in ("zh-Hant", "cmn", "wuu", "yue")]
    + [(code, "char") for code in ("ja", "th", "lo", "km", "my", "bo")],
)
def test_a_language_without_spaces_is_cut_otherwise(language, tokenizer):
    scores = corpus_scores(["今天天气很好"], ["今天天气很冷"], language)
    assert f"tok:{tokenizer}" in scores.signature and scores.bleu > 50


def test_the_p_value_is_about_twice_sacrebleus():
    systems = [("first", system(0.3, 1)), ("second", system(0.25, 2))]
    first, second = (measure(translations, REFERENCES, "fr")[1] for _, translations in systems)
    _, theirs = PairedTest(systems, {"chrF": CHRF(references=[REFERENCES])}, None, "bs", 1000)()
    assert 0.01 < second.p_value(first) < 0.5
    assert second.p_value(first) == pytest.approx(2 * theirs["chrF2"][1].p_value, rel=0.35)
