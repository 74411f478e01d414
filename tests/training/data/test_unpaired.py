"""Reading a folder of untranslated text. The sentences here are model-written."""

import gzip
import textwrap

import pytest

from dragoman.errors import DragomanError
from dragoman.training.data.unpaired import read_unpaired

STORY = [
    f"The old farmer walked to field number {n} and looked at the young rice for a long time."
    for n in range(8)
]
OTHERS = ["The river is high this year.", "We sing when the harvest is in.", "Her café opens at seven."]


def test_a_folder_gives_the_sentences_of_all_its_documents(tmp_path, caplog):
    (tmp_path / "old").mkdir()
    (tmp_path / "story.TXT").write_text(textwrap.fill(" ".join(STORY), 70), "utf-16")
    (tmp_path / "old" / "page.html").write_text(f"<html><script>var a</script><p>{OTHERS[0]}</p></html>")
    (tmp_path / "songs.en.gz").write_bytes(gzip.compress(f"{OTHERS[1]}\r\n\r\n{OTHERS[0]}".encode()))
    (tmp_path / "notes.md").write_text(f"# {OTHERS[2]}\n", "utf-8")
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.4")
    (tmp_path / ".DS_Store").write_bytes(b"\0\1")
    text = read_unpaired(tmp_path, ["fr", "en"], None)
    assert (sorted(text.sentences), text.language, len(text.files)) == (sorted(STORY + OTHERS), "en", 4)
    assert "scan.pdf" in caplog.text and "DS_Store" not in caplog.text


def test_a_folder_may_name_a_language_that_cannot_be_identified(tmp_path):
    for name in ("stories", "stories.tpi"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "one.txt").write_text("Mi go long maket na baim kaikai.\nEm i stap long haus.\n")
    assert read_unpaired(tmp_path / "stories.tpi", ["fr", "tpi"], None).language == "tpi"
    with pytest.raises(DragomanError, match=r"end its name in \.tpi"):
        read_unpaired(tmp_path / "stories", ["fr", "tpi"], None)


@pytest.mark.parametrize(("name", "message"), [("", "no text"), ("scan.pdf", "is a PDF")])
def test_what_holds_no_text_is_refused(tmp_path, name, message):
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.4\nThe old farmer.")
    with pytest.raises(DragomanError, match=message):
        read_unpaired(tmp_path / name, ["en", "fr"], None)
