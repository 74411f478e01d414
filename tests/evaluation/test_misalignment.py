"""`dragoman corpus -m`. The sentences here are model-written."""

from itertools import product

import numpy as np
import pytest

from dragoman.evaluation.misalignment import _best_cut
from tests.tiny import tiny_folder

WHO = {"My brother": "Mon frère", "The teacher": "Le professeur", "Our dog": "Notre chien", "She": "Elle"}
DOES = {"likes": "aime", "is looking for": "cherche", "has lost": "a perdu"}
WHAT = {
    "the key": "la clé",
    "a red car": "une voiture rouge",
    "the money": "l'argent",
    "this book": "ce livre",
}
GOOD = [
    tuple(" ".join(side) + "." for side in zip(*parts, strict=True))
    for parts in product(WHO.items(), DOES.items(), WHAT.items())
]
BAD = [
    ("It will rain tomorrow.", "Je ne parle pas allemand."),
    ("=Close the window!", "Nous avons trois enfants."),
]


def tsv(pairs):
    return "".join(f"{source}\t{target}\n" for source, target in pairs)


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "pairs.tsv").write_text("en\tfr\n" + tsv([BAD[0], *GOOD, BAD[1]]), "utf-8")
    return tmp_path / "pairs.tsv"


def test_misaligned_pairs_are_shown_scored_and_dropped(cli, corpus, tmp_path):
    outcome = cli("corpus", corpus, "-m", "starter", "--scores", tmp_path / "scores.tsv")
    assert outcome.out == tsv(GOOD)
    assert "Read 50 pairs and kept 48." in outcome.err and 'line 2: "It will rain' in outcome.err
    _, *rows = (line.split("\t") for line in (tmp_path / "scores.tsv").read_text("utf-8").splitlines())
    assert [row[1:5] for row in sorted(rows, key=lambda row: float(row[0]))[:2] if row[3] == "51"] == [
        ["dropped", "pairs.tsv", "51", " =Close the window!"]
    ]
    assert sum(row[1] == "kept" for row in rows) == 48


def test_a_model_that_cannot_tell_drops_nothing_and_says_so(cli, corpus, tmp_path):
    weak = tiny_folder(tmp_path / "weak", source="fr", target="en")  # Either direction will do.
    refused = cli("corpus", corpus, "-m", weak, "-o", tmp_path / "kept.tsv")
    assert (refused.status, "too weak" in refused.err, (tmp_path / "kept.tsv").exists()) == (2, True, False)


def test_bad_requests_are_refused(cli, corpus, tmp_path):
    assert "does not cover" in cli("corpus", corpus, "-m", tiny_folder(tmp_path / "m", target="de")).err
    assert "needs a model" in cli("corpus", corpus, "--scores", tmp_path / "s.tsv").err
    before = corpus.read_bytes()
    assert cli("corpus", corpus, "-m", "starter", "--scores", corpus).status == 2
    assert corpus.read_bytes() == before
    corpus.write_text("en\tfr\n" + tsv(BAD))
    assert "at least 3" in cli("corpus", corpus, "-m", "starter").err


def test_the_cut_rises_with_the_share_of_misaligned_pairs():
    random = np.random.default_rng(0)
    good = 1 + random.gamma(4, 1.5, 9000)
    clean, noisy = (_best_cut(np.concatenate([good, random.normal(size=count)])) for count in (0, 1000))
    assert clean < 1.5 and noisy > 2
