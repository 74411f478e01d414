"""The letter and its translation are model-written."""

import json
import random

import pairing as benchmark
import pytest

import dragoman
from dragoman.corpus.reader import open_corpus

LETTER = [
    ("Dear Mr Moreau,", "Cher Monsieur Moreau,"),
    ("Thank you for your order of 12 March.", "Nous vous remercions de votre commande du 12 mars."),
    ("The 40 chairs will leave Lyon on Monday.", "Les 40 chaises quitteront Lyon lundi."),
    (
        "Our driver will call you before he arrives. He needs a place to park.",
        "Notre chauffeur vous appellera avant son arrivée, car il lui faut une place pour se garer.",
    ),
    ("Is the entrance wider than 90 cm?", "L'entrée fait-elle plus de 90 cm de large ?"),
    (
        "The total price is 3,200 euros, including transport and insurance.",
        "Le prix total est de 3 200 euros, transport et assurance compris.",
    ),
    ("You have 30 days to pay the invoice.", "Vous avez 30 jours pour régler la facture."),
    (
        "If a chair is damaged, send a photograph to our service in Paris.",
        "Si une chaise est abîmée, envoyez une photographie à notre service de Paris.",
    ),
    ("We will replace it immediately.", "Nous la remplacerons immédiatement."),
]
ONLY_FRENCH = (
    "Nos bureaux resteront fermés pendant tout l'été, comme chaque année depuis 1987, pour les congés."
)
ENGLISH, FRENCH = (list(side) for side in zip(*LETTER, strict=True))
FRENCH.insert(6, ONLY_FRENCH)


@pytest.fixture
def write(tmp_path):
    def run(name, lines):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        form = "<p>{}</p>\n" if name.endswith(".html") else "{}\n\n"
        path.write_text("".join(map(form.format, lines)))
        return path

    return run


def texts(pairs):
    return [(one.source, one.target) for one in pairs]


@pytest.mark.parametrize("model", ["none", "starter"])
def test_pairs_are_found_across_formats_with_a_merge_and_a_gap(write, model):
    found = dragoman.pair(write("a.html", ENGLISH), write("b.md", FRENCH), "en", "fr", model=model)
    assert texts(found.pairs) == LETTER
    assert [(one.target, one.reason) for one in found.left_out] == [(ONLY_FRENCH, "unpaired")]


@pytest.mark.parametrize("suffix", ["tsv", "tmx"])
def test_the_command_writes_a_memory(cli, write, tmp_path, suffix):
    command = ["pair", write("a.md", ENGLISH), write("b.md", FRENCH), "--from", "en", "--to", "fr"]
    assert "Found 9 pairs, with starter" in cli(*command, "-o", output := tmp_path / f"old.{suffix}").err
    assert texts(open_corpus(output, "en", "fr")) == LETTER
    assert cli(*command).out.splitlines() == list(map("\t".join, LETTER))
    assert json.loads(cli(*command, "--json").out.splitlines()[1])["source_place"].endswith("a.md, line 3")
    assert "also an input" in cli(*command, "-o", command[1]).err


def test_the_files_of_two_folders_are_matched_and_a_bad_one_is_passed_over(write, tmp_path, caplog):
    for name, lines in (
        ("en/letter_EN.md", ENGLISH),
        ("fr/lettre.html", FRENCH),
        ("en/bad.docx", ["Not one"]),
    ):
        write(name, lines)
    assert texts(dragoman.pair(tmp_path / "en", tmp_path / "fr", "en", "fr", model="none").pairs) == LETTER
    assert "bad.docx" in caplog.text


@pytest.mark.parametrize(
    ("sources", "targets", "cause"),
    [
        (FRENCH, ENGLISH, "seems to be in French"),
        (ENGLISH, ENGLISH, "the same text"),
        (ENGLISH, [], "holds no text"),
        (
            ENGLISH,
            [f"{'Le vent souffle sur la lande et ' * n}la nuit tombe." for n in (4, 0, 5, 1, 6, 3)],
            "do not seem",
        ),
    ],
)
def test_documents_that_do_not_belong_together_are_refused(write, sources, targets, cause):
    with pytest.raises(dragoman.DragomanError, match=cause):
        dragoman.pair(write("a.md", sources), write("b.md", targets), "en", "fr")


def test_damaged_news_is_paired_without_a_model(data):
    sides, truth = benchmark.damaged(
        benchmark.read_pairs(data, "newstest", "valid", "fr")[:300], random.Random(1)
    )
    found = benchmark.as_line_numbers(benchmark.paired(sides, "fr", "none"), sides)
    assert 2 * len(found & truth) / (len(found) + len(truth)) > 0.88
