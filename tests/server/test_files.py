import re
from urllib.parse import unquote

import pytest

from tests.documents.catalogue_files import CATALOGUES
from tests.documents.fakes import translate_bytes
from tests.documents.office_files import deck, orders, workbook
from tests.documents.word_files import docx, paragraph, run
from tests.server.serving import EN_FR, catalog_of, error_of, eventually, serving

SAMPLES = {
    ".txt": "Where is the café?\r\n".encode("utf-16"),
    ".md": b"The **red** car is `here`.\n\n" + b"Call `f()` and then see [this page](/x). " * 60,
    ".vtt": b"WEBVTT\n\n00:01.000 --> 00:02.000\nThe <i>red</i> car\nis very fast.\n",
    ".po": b'#, c-format\nmsgid "One file"\nmsgid_plural "The %d files"\nmsgstr[0] ""\nmsgstr[1] ""\n',
    ".xlf": b'<xliff><file><trans-unit><source>The <g id="1">car</g></source></trans-unit></file></xliff>',
    ".docx": docx(paragraph(run("The "), run("red", "b"), run(" car is here."))),
    ".pptx": deck(),
    ".xlsx": workbook(orders),
} | {f".{name.partition('.')[2]}": text.replace("wait", "go").encode() for name, text in CATALOGUES.items()}


def upload(client, name, data, **fields):
    return client.post("/translate_file", files={"file": (name, data)}, data=EN_FR | fields)


def fetched(client, answer):
    url = answer.json()["translatedFileUrl"]
    assert re.fullmatch(rf"{client.base_url}download_file/[0-9a-f]{{32}}(\.[a-z]+)?", url)
    return client.get(url)


def test_subtitles_keep_their_times(client):
    cue = "1\r\n00:00:01,000 --> 00:00:02,000\r\n{}\r\n"
    answer = upload(client, "Film.SRT", cue.format("no <i>doubt</i>").encode(), warnings="true")
    assert fetched(client, answer).text == cue.format("NO <i>DOUBT</i>")
    assert answer.json()["warnings"][0]["message"].endswith(": This may be wrong.")


def test_a_file_with_no_suffix_is_known_by_its_content(client):
    answer = upload(client, "blob", b"<!doctype html><p>word</p>")
    assert (fetched(client, answer).text, list(answer.json())) == (
        "<!doctype html><p>WORD</p>",
        ["translatedFileUrl"],
    )


def test_the_language_of_a_file_is_detected(client):
    answer = upload(client, "a.md", b"# Wo ist der Bahnhof, bitte?\n", source="auto")
    assert answer.json()["detectedLanguage"]["language"] == "de"
    assert fetched(client, answer).text == "# WO IST DER BAHNHOF, BITTE?\n"


@pytest.mark.parametrize("source", ["en", "auto"])
@pytest.mark.parametrize("suffix", SAMPLES)
def test_every_format_comes_out_as_from_the_library(client, fake, suffix, source):
    expected = translate_bytes(fake, SAMPLES[suffix], name=f"a{suffix}").content
    assert expected != SAMPLES[suffix]
    assert fetched(client, upload(client, f"a{suffix}", SAMPLES[suffix], source=source)).content == expected


def test_an_encoding_may_be_named(client):
    answer = upload(client, "a.txt", "вокзал".encode("koi8-r"), encoding="koi8-r")
    assert fetched(client, answer).content.decode("koi8-r") == "ВОКЗАЛ"


def test_translated_html_is_only_a_download(client):
    headers = fetched(client, upload(client, "a.html", b"<script>alert(1)</script>hi")).headers
    assert headers["content-disposition"].startswith("attachment;")
    assert (headers["content-type"], headers["x-content-type-options"]) == (
        "application/octet-stream",
        "nosniff",
    )


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("../../notes.txt", "notes.fr.txt"),
        ("C:\\Users\\me\\été; x=1.txt", "été; x=1.fr.txt"),
        ("a\u202eb|c.txt", "a_b_c.fr.txt"),
        ("n" * 900 + ".txt", "n" * 100 + ".fr.txt"),
    ],
    ids=["parent", "windows", "controls", "long"],
)
def test_a_name_is_only_a_suggestion_for_saving(client, name, saved):
    header = fetched(client, upload(client, name, b"word")).headers["content-disposition"]
    parts = re.fullmatch(r"attachment; filename=[0-9a-f]+\.txt; filename\*=UTF-8''([\w%.]+)", header)
    assert unquote(parts[1]) == saved


@pytest.mark.parametrize(
    ("name", "data", "fields", "message"),
    [
        ("a.exe", b"PK", {}, "The formats are .txt"),
        ("a.txt", b"%PDF-1.4", {}, "it is a PDF"),
        ("a.docx", b"PK\x03\x04 broken", {}, "Cannot translate the .docx file"),
        ("a.xlf", b"<xliff><file>", {}, "the .xlf file"),
        ("a.txt", b"word", {"encoding": "rot13"}, "rot13"),
        ("a.txt", b"word", {"source": "fr"}, "in French already"),
    ],
)
def test_a_bad_file_gets_400(client, name, data, fields, message):
    assert message in error_of(upload(client, name, data, **fields))


def test_the_file_must_be_an_upload(client):
    assert "field file is missing" in error_of(client.post("/translate_file", data=EN_FR))
    assert "field file must be" in error_of(client.post("/translate_file", data=EN_FR | {"file": "a.txt"}))


@pytest.mark.parametrize("name", ["0" * 32 + ".txt", "..%2F..%2Fpyproject.toml"])
def test_only_results_can_be_fetched(client, name):
    assert error_of(client.get(f"/download_file/{name}"), 404)


def test_results_expire(fake):
    with serving(catalog_of(fake), download_seconds=0.05) as client:
        answer = upload(client, "a.txt", b"word")
        eventually(lambda: fetched(client, answer).status_code == 404)


def test_the_oldest_result_makes_room(fake):
    with serving(catalog_of(fake), download_bytes=2_500) as client:
        answers = [upload(client, "a.txt", b"word") for _ in range(3)]
        assert [fetched(client, answer).status_code for answer in answers] == [404, 200, 200]


def test_too_much_text_is_refused_before_any_is_translated(fake):
    with serving(catalog_of(fake), file_characters=10) as client:
        assert "the limit is 10" in error_of(upload(client, "a.txt", b"one line\nand another\n"))
    assert not fake.calls


def test_a_large_upload_stays_off_the_disk(client, monkeypatch):
    rolled = []
    monkeypatch.setattr("tempfile.SpooledTemporaryFile.rollover", lambda file: rolled.append(file))
    assert upload(client, "a.html", b"<!--" + b"x" * 2_000_000 + b"--><p>Word</p>").is_success
    assert not rolled
