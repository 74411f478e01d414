"""The commands, their options and the keys of their JSON."""

import json
import re

import pytest

READING = "--from --to --columns --encoding"
RUNNING = "--model -m --engine --threads"
OPTIONS = {
    "align": f"{READING} {RUNNING} --reverse --pretokenized --gold --choose-heads --json",
    "corpus": f"{READING} --output -o",
    "evaluate": f"{READING} {RUNNING} --json --report --beam --raw",
    "explain": f"{RUNNING} --from --to --target --output -o",
    "export": "--output -o",
    "info": "--json",
    "serve": f"{RUNNING} --from --to --host --port --api-key",
    "train": f"{READING} --output -o --arch --preset --time --epochs --steps --valid --init --seed --config "
    "--set --device --threads",
    "translate": f"{RUNNING} --from --to --input -i --output -o --format --beam --n-best --length-penalty "
    "--json --align --glossary --memory --raw --encoding",
}


@pytest.fixture
def records(cli):
    def run(*arguments):
        outcome = cli(*arguments, "--json")
        assert outcome.status == 0, outcome.err
        return [json.loads(line) for line in outcome.out.splitlines()]

    return run


def missing(keys, record):
    return set(keys.split()) - set(record)


@pytest.mark.parametrize("command", OPTIONS)
def test_every_option_is_still_offered(cli, command):
    listed = re.findall(r"^  (-[\w-]+)(?:, (-[\w-]+))?", cli(command, "--help").out, re.MULTILINE)
    assert not missing(OPTIONS[command], [name for names in listed for name in names])


def test_the_version(cli):
    assert re.fullmatch(r"dragoman \d+\.\d+\S*\n", cli("--version").out)


def test_a_mistake_ends_with_status_2_and_a_message(cli, tmp_path):
    outcome = cli("corpus", tmp_path / "absent.tsv")
    assert (outcome.status, outcome.out, "absent.tsv" in outcome.err) == (2, "", True)


@pytest.mark.parametrize("engine", ["auto", "torch", "native"])
def test_translate_prints_a_line_for_each_text(cli, model, engine):
    outcome = cli("translate", "-m", model, "--engine", engine, "--raw", "old dog sees", "sees red cat")
    assert outcome.out == "voit chien vieux\nchat rouge voit\n"


def test_translate_separates_the_n_best_by_tabs(cli, model):
    best, _ = cli("translate", "-m", model, "--raw", "--n-best", 2, "old dog sees").out.split("\t")
    assert best == "voit chien vieux"


def test_translate_json(records, model):
    [record] = records("translate", "-m", model, "--raw", "--n-best", 2, "--align", "old dog sees")
    assert (record["source"], record["translation"]) == ("old dog sees", "voit chien vieux")
    assert (record["score"] <= 0, record["warnings"]) == (True, [])
    assert not missing("translation score", record["alternatives"][0])
    assert not missing("source target weight", record["alignment"][0])


def test_translate_json_tells_what_the_memory_gave(records, model, tmp_path):
    (tmp_path / "memory.tsv").write_text("en\tfr\nGood night.\tBonne nuit.\n")
    whole, part = records(
        "translate", "-m", model, "--memory", tmp_path / "memory.tsv", "Good night.", "Good night. Old dog."
    )
    assert (whole["translation"], whole["memory"]) == ("Bonne nuit.", True)
    assert (part["memory_sentences"][0]["source"], part["memory_sentences"][0]["target"]) == (
        [0, 11],
        [0, 11],
    )


@pytest.mark.parametrize(
    ("name", "suffix", "document"),
    [
        ("lines", ".txt", "old dog sees\n"),
        ("text", None, "old dog\nsees\n"),
        ("html", ".html", "<p>old dog sees</p>"),
        ("markdown", ".md", "# old dog sees\n"),
        ("srt", ".srt", "1\n00:00:01,000 --> 00:00:04,000\nold dog sees\n"),
        ("vtt", ".vtt", "WEBVTT\n\n00:01.000 --> 00:04.000\nold dog sees\n"),
        ("po", ".po", 'msgid "old dog sees"\nmsgstr ""\n'),
        (
            "xliff",
            ".xlf",
            '<xliff version="1.2"><file source-language="en"><body><trans-unit id="1">'
            "<source>old dog sees</source></trans-unit></body></file></xliff>",
        ),
    ],
)
def test_a_format_goes_by_its_name_or_its_suffix(cli, model, tmp_path, name, suffix, document):
    (tmp_path / "in").write_text(document)
    named = cli("translate", "-m", model, "-i", tmp_path / "in", "--format", name).out
    assert "chien" in named
    if suffix:
        path = (tmp_path / "in").rename(tmp_path / f"in{suffix}")
        cli("translate", "-m", model, "-i", path, "-o", tmp_path / f"out{suffix}")
        assert (tmp_path / f"out{suffix}").read_text() == named


def test_corpus_prints_tsv(cli, corpus):
    outcome = cli("corpus", corpus, "--from", "fr", "--to", "en")
    assert outcome.out == "voit chien vieux\told dog sees\nchat rouge voit\tsees red cat\n"


def test_evaluate_json(records, stored, model, corpus):
    first, second = records("evaluate", corpus, "-m", model, "-m", stored / "bahdanau", "--raw")
    keys = "model bleu chrf signature chrf_signature bleu_interval chrf_interval sentences"
    assert not missing(f"{keys} sentences_per_second engine beam", first)
    assert not missing("bleu_p_value chrf_p_value", second)
    assert (first["chrf"], first["sentences"]) == (pytest.approx(100), 2)


def test_align(cli, records, model, corpus, tmp_path):
    links = cli("align", corpus, "-m", model).out
    assert re.fullmatch(r"(\d-\d( \d-\d)*\n){2}", links)
    record = records("align", corpus, "-m", model)[0]
    assert not missing("source target source_words target_words links alignment", record)
    (tmp_path / "gold").write_text(links)
    [scores] = records("align", corpus, "-m", model, "--gold", tmp_path / "gold")
    assert (scores["aer"], scores["precision"], scores["recall"]) == (0, 100, 100)


def test_info_json(records, stored):
    [facts] = records("info", stored / "bahdanau")
    keys = "model folder format_version languages architecture network weights vocabulary max_source_tokens"
    assert not missing(f"{keys} alignment command training validation", facts)
    assert not missing("source target", facts["vocabulary"])
    assert not missing("steps epochs seconds", facts["training"])
    assert not missing("bleu chrf pairs", facts["validation"])
    assert not missing("layer heads step origin", facts["alignment"])


def test_explain_json(cli, model, tmp_path):
    cli("explain", "-m", model, "old dog sees", "-o", tmp_path / "data.json")
    data = json.loads((tmp_path / "data.json").read_text())
    assert not missing("format_version model target_given notes source target alignment attention", data)
    for side in (data["source"], data["target"]):
        assert not missing("text language right_to_left tokens words", side)
        assert not missing("piece span", side["tokens"][0])
        assert not missing("text span tokens", side["words"][0])
    assert not missing("probability rank alternatives", data["target"]["tokens"][0])
    assert not missing("layer heads step words tokens links", data["alignment"])
    for kind in ("encoder", "decoder", "cross"):
        assert not missing("shape data", data["attention"][kind])


def test_export_writes_a_ctranslate2_folder(cli, model, tmp_path):
    import ctranslate2

    assert cli("export", model, "-o", tmp_path / "out").status == 0
    assert ctranslate2.contains_model(str(tmp_path / "out"))
