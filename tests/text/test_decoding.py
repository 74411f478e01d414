import gzip
import io
import lzma
import os
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.errors import DragomanError
from dragoman.text.decoding import (
    MAX_LINE_LENGTH,
    decode,
    decode_stream,
    read_chunks,
    read_lines,
    split_lines,
)

# Model-written.
SAMPLES = [
    ("fr", "cp1252", "Où est l’élève ? Il a déjà mangé à côté de sa sœur."),
    ("es", "cp1252", "¿Dónde está el niño? Mañana irá allí."),
    ("pl", "cp1250", "Gdzie jest dworzec? Proszę iść prosto, aż do żółtego domu."),
    ("cs", "cp1250", "Kde je nádraží? Děkuji, přijdu ještě večer."),
    ("tr", "cp1254", "Çocuğun kitabı masanın üstünde, teşekkürler."),
    ("ru", "cp1251", "Где находится вокзал? Мы хотим поехать в город и посмотреть на старые дома у реки."),
    ("el", "cp1253", "Πού είναι ο σταθμός; Θέλουμε να πάμε στην πόλη και να δούμε τα παλιά σπίτια."),
    ("he", "cp1255", "איפה תחנת הרכבת? אנחנו רוצים לנסוע לעיר ולראות את הבתים הישנים ליד הנהר."),
    ("ar", "cp1256", "أين محطة القطار؟ نريد أن نذهب إلى المدينة ونرى البيوت القديمة قرب النهر."),
    ("ja", "cp932", "駅はどこですか。私たちは町へ行って、川のそばの古い家を見たいと思っています。"),
    ("zh", "gb18030", "火车站在哪里？我们想到城里去，看看河边的那些老房子。"),
    ("th", "cp874", "สถานีรถไฟอยู่ที่ไหน เราอยากไปในเมืองและดูบ้านเก่าริมแม่น้ำ"),
]


@pytest.fixture
def lines_of(tmp_path):
    def read(content, *arguments):
        (tmp_path / "text").write_bytes(content)
        return list(read_lines(tmp_path / "text", *arguments))

    return read


@pytest.mark.parametrize(("language", "page", "text"), SAMPLES)
def test_the_languages_settle_the_code_page(language, page, text):
    decoded = decode(text.encode(page), "f", languages=["en", language])
    assert (decoded.text, decoded.encoding) == (text, page)


@pytest.mark.parametrize(("language", "page", "text"), SAMPLES)
def test_without_languages_it_is_right_or_it_asks(language, page, text):
    try:
        assert decode(text.encode(page), "f").text == text
    except DragomanError as error:
        assert page in str(error)
        assert "--encoding" in str(error)


def test_a_true_ambiguity_names_the_choices():
    with pytest.raises(DragomanError, match=r"line 2.*cp1252 or cp1250.*--encoding"):
        decode(b"a\nm\xe8l", "f")
    assert decode(b"m\xe8l", "f", "windows-1250").text == "mčl"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_is_kept_apart(encoding):
    data = "\ufeffÉté 夏\r\n".encode(encoding)
    decoded = decode(data, "f")
    assert decoded.text == "Été 夏\r\n"
    assert decoded.bom + decoded.text.encode(decoded.encoding) == data


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["Plain text\n", SAMPLES[5][2]])
def test_utf16_without_a_mark(text, encoding):
    assert decode(text.encode(encoding), "f").text == text


@pytest.mark.parametrize("before", [1, 60_000])
def test_one_bad_byte_in_utf8_gives_its_line(lines_of, before):
    with pytest.raises(DragomanError, match=rf"line {before + 1}: byte 0xE9 is not valid utf-8"):
        lines_of("déjà vu ici\n".encode() * before + b"caf\xe9\n", None, ["fr"])


@pytest.mark.parametrize("junk", [b"\xff\xfe", b"\xff", b"\x81\x8d", b"\xc2("])
def test_junk_in_ascii_is_not_taken_for_a_code_page(junk):
    with pytest.raises(DragomanError, match="line 2"):
        decode(b"Fine.\nNot " + junk + b" fine.\n", "f", languages=["fr"])


def test_a_code_page_that_shows_only_late(lines_of):
    assert lines_of(b"plain\n" * 100_000 + "déjà\n".encode("cp1252"), None, ["fr"])[-1] == "déjà"


@pytest.mark.parametrize(
    "data", [random.Random(1).randbytes(3000), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(99)]
)
def test_binary_data_is_refused(data):
    with pytest.raises(DragomanError, match="binary"):
        decode(data, "f")


@pytest.mark.parametrize("encoding", ["nonsense", "zlib", "rot13"])
def test_unknown_encodings(encoding):
    with pytest.raises(DragomanError, match="Unknown encoding"):
        decode(b"a", "f", encoding)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
def test_only_lf_ends_a_line(lines_of, pack):
    assert lines_of(pack("a\rb\r\nc\u2028d\x85e\n\nf".encode())) == ["a\rb", "c\u2028d\x85e", "", "f"]


@given(st.lists(st.text("aé夏 \u2028", max_size=5)), st.integers(1, 7))
def test_where_the_chunks_are_cut_does_not_matter(lines, size):
    data = "".join(f"{line}\r\n" for line in lines).encode()
    chunks = [data[start : start + size] for start in range(0, len(data), size)]
    assert list(split_lines(decode_stream(chunks, "f"), "f")) == lines


def test_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, gzip.compress(b"a\nb\n"))
    os.close(writing)
    assert list(read_lines(Path(f"/dev/fd/{reading}"))) == ["a", "b"]
    os.close(reading)


def test_limits(lines_of):
    assert len(lines_of(b"a" * MAX_LINE_LENGTH)) == 1
    with pytest.raises(DragomanError, match="line 2: over the limit"):
        lines_of(b"a\n" + b"a" * (MAX_LINE_LENGTH + 1))
    with pytest.raises(DragomanError, match="expands to over 500 times"):
        next(read_chunks(io.BytesIO(gzip.compress(b"a\n" * 10_000_000)), "f"))


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress])
def test_a_cut_archive(lines_of, pack):
    with pytest.raises(DragomanError, match="cut short"):
        lines_of(pack(b"some text\n" * 100)[:-10])


def test_a_missing_file(tmp_path):
    with pytest.raises(DragomanError, match="no such file"):
        list(read_lines(tmp_path / "absent"))
