import io
import json
import subprocess
import sys

import pytest

import dragoman
from dragoman import machine
from tests.tiny import tiny_folder


@pytest.fixture
def stdin(monkeypatch):
    return lambda data: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


@pytest.mark.parametrize("engine", ["native", "torch"])
def test_standard_input_gives_one_line_for_each_line(cli, stdin, engine):
    stdin(b"Thank you.\r\n\n   \nI love you.\nThank you.")
    lines = cli("translate", "--engine", engine).out.split("\n")
    assert [bool(line.strip()) for line in lines] == [True, False, False, True, True, False]
    assert lines[0] == lines[4] != lines[3]


def test_json_n_best_and_alignment(cli):
    record = json.loads(cli("translate", "--json", "--align", "--n-best", 3, "  The cat is black.").out)
    assert (record["source"], record["warnings"]) == ("  The cat is black.", [])
    scores = [record["score"], *(other["score"] for other in record["alternatives"])]
    assert (len(scores), scores) == (3, sorted(scores, reverse=True))
    words = {
        (record["source"][slice(*link["source"])], record["translation"][slice(*link["target"])])
        for link in record["alignment"]
    }
    assert {("cat", "chat"), ("black", "noir")} <= words
    assert cli("translate", "--n-best", 3, "The cat is black.").out.count("\t") == 2


def test_a_line_too_long_for_the_model_is_translated_in_parts_that_cover_it(tmp_path):
    line = "The red car is very fast, " * 60 + "and we wait."
    translator = dragoman.Translator.load(tiny_folder(tmp_path / "m"), threads=1)
    [result] = translator.translate_detailed([line], raw=True, beam=1)
    parts = [line[slice(*part.source)] for part in result.sentences]
    assert (len(parts) > 1, " ".join(parts), bool(result.warnings)) == (True, line, True)


def test_files_in_and_out(cli, tmp_path):
    (tmp_path / "in.txt").write_bytes(b"  Thank you.\r\n\r\n")
    assert cli("translate", "-i", tmp_path / "in.txt", "-o", tmp_path / "out.txt").status == 0
    assert (
        tmp_path / "out.txt"
    ).read_bytes().decode() == f"  {cli('translate', 'Thank you.').out.strip()}\r\n\r\n"
    assert "also an input" in cli("translate", "-i", tmp_path / "in.txt", "-o", tmp_path / "in.txt").err
    assert "Cannot write" in cli("translate", "Hi", "-o", tmp_path / "in.txt" / "out").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-m", "starter", "--to", "de"], "does not cover"),
        (["-m", "starter", "--from", "English"], "Did you mean en?"),
        (["-m", "./nowhere"], "no model ./nowhere"),
        (["--engine", "tourch"], "Did you mean torch?"),
        (["--beam", "0"], "from 1 to 100"),
        (["--threads", "0"], "threads"),
        (["-i", "some.txt"], "not both"),
    ],
)
def test_mistakes(cli, arguments, message):
    refused = cli("translate", "Hello", *arguments)
    assert (refused.status, refused.out, message in refused.err) == (2, "", True), refused.err


def test_bytes_that_are_not_text_in_an_argument_are_refused(cli):
    assert "not valid" in cli("translate", "caf\udce9").err


def test_without_pytorch_what_needs_it_says_how_to_get_it(cli, tmp_path, monkeypatch):
    recurrent = tiny_folder(tmp_path / "m", "bahdanau")
    assert "only Transformers" in cli("translate", "-m", recurrent, "--engine", "native", "Hi").err
    monkeypatch.setattr(machine, "has_torch", lambda: False)
    for arguments in (["translate", "-m", recurrent, "Hi"], ["train", "corpus.tsv", "-o", tmp_path / "out"]):
        assert 'pip install ".[train]"' in cli(*arguments).err


@pytest.mark.parametrize(("content", "cores"), [("150000 100000", 1.5), ("max 100000", float("inf"))])
def test_a_containers_quota_limits_the_cores(tmp_path, content, cores):
    (tmp_path / "cpu.max").write_text(content)
    assert machine._cpu_quota(tmp_path) == cores


def test_help_imports_nothing_heavy():
    code = "import sys, dragoman.cli.app; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {
        "torch",
        "numpy",
        "llvmlite",
        "pydantic",
        "lxml",
        "matplotlib",
        "huggingface_hub",
        "fastapi",
    }


@pytest.mark.slow
def test_a_line_is_answered_before_the_next_is_sent():
    command = [sys.executable, "-m", "dragoman", "translate"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as process:
        for line, word in (("Thank you.", "erci"), ("The cat is black.", "chat")):
            print(line, file=process.stdin)
            assert word in process.stdout.readline()
    assert process.returncode == 0


def test_text_in_another_language_stays_and_the_right_option_is_named(cli):
    german = "Der Vertrag endet im März und wird nicht verlängert."
    outcome = cli("translate", german)
    assert (outcome.out, "Give --from de." in outcome.err) == (german + "\n", True)
