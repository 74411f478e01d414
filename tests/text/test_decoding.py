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
from dragoman.text.compression import read_chunks
from dragoman.text.decoding import MAX_LINE_LENGTH, Decoder, line_groups, read_lines
from dragoman.text.streaming import arriving_lines

# Model-written.
SAMPLES = [
    ("cp1252", "Où est l’élève ? Il a déjà mangé à côté de sa sœur."),
    ("cp1252", "¿Dónde está el niño? Mañana irá allí."),
    ("cp1250", "Gdzie jest dworzec? Proszę iść prosto, aż do żółtego domu."),
    ("cp1250", "Kde je nádraží? Děkuji, přijdu ještě večer."),
    ("cp1254", "Çocuğun kitabı masanın üstünde, teşekkürler."),
    ("cp1251", "Где находится вокзал? Мы хотим поехать в город и посмотреть на старые дома у реки."),
    ("cp1253", "Πού είναι ο σταθμός; Θέλουμε να πάμε στην πόλη και να δούμε τα παλιά σπίτια."),
    ("cp1255", "איפה תחנת הרכבת? אנחנו רוצים לנסוע לעיר ולראות את הבתים הישנים ליד הנהר."),
    ("cp1256", "أين محطة القطار؟ نريد أن نذهب إلى المدينة ونرى البيوت القديمة قرب النهر."),
    ("cp932", "駅はどこですか。私たちは町へ行って、川のそばの古い家を見たいと思っています。"),
    ("gb18030", "火车站在哪里？我们想到城里去，看看河边的那些老房子。"),
    ("cp874", "สถานีรถไฟอยู่ที่ไหน เราอยากไปในเมืองและดูบ้านเก่าริมแม่น้ำ"),
]


@pytest.fixture
def lines_of(tmp_path):
    def read(content, *arguments):
        (tmp_path / "text").write_bytes(content)
        return list(read_lines(tmp_path / "text", *arguments))

    return read


def decode(data, *arguments, **options):
    return Decoder("f", *arguments, **options).decode(data)


@pytest.mark.parametrize(("page", "text"), SAMPLES)
def test_a_code_page_is_guessed_and_the_guess_is_told(caplog, page, text):
    assert decode(text.encode(page)) == text
    [told] = caplog.records
    assert told.levelname == "WARNING" and "Reading f as " in told.message
    assert next(letter for letter in text if not letter.isascii()) in told.message


def test_the_user_outranks_the_declaration_and_that_outranks_a_guess():
    assert decode(b"m\xe8l", declared="windows-1250") == "mčl"
    assert decode(b"m\xe8l", "cp1251", declared="windows-1250") == "mиl"


def test_a_named_encoding_does_not_garble_what_is_plainly_utf8(caplog):
    assert decode("Žluťoučký".encode(), "cp1250") == "Žluťoučký"
    assert decode("模".encode("gbk"), "gbk") == "模"  # These two bytes are UTF-8 by chance.
    assert caplog.messages == ["Reading f as gbk, as asked, though it could be UTF-8."]


def test_a_stated_encoding_is_not_taken_for_damaged_utf8():
    data = "ดังสุด".encode("cp874")
    assert decode(data, "cp874") == decode(data, declared="cp874") == "ดังสุด"


@pytest.mark.parametrize(("text", "written_in"), [("L’été", "cp1252"), ("Été", "iso8859-1")])
def test_latin1_is_read_as_windows_means_it_and_written_as_it_is_labelled(text, written_in):
    decoder = Decoder("f", declared="ISO-8859-1")
    assert (decoder.decode(text.encode("cp1252")), decoder.encoding) == (text, written_in)


def test_lines_that_all_end_in_cr(lines_of):
    assert lines_of(b"a\rb\rc") == ["a", "b", "c"]


def test_a_declaration_that_an_editor_left_behind_is_passed_over():
    assert decode("déjà".encode(), declared="windows-1250") == "déjà"
    assert decode(SAMPLES[0][1].encode("cp1252"), declared="utf-8") == SAMPLES[0][1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_is_kept_apart(encoding):
    data = "\ufeffÉté 夏\r\n".encode(encoding)
    decoder = Decoder("f")
    assert decoder.decode(data) == "Été 夏\r\n"
    assert decoder.bom + "Été 夏\r\n".encode(decoder.encoding) == data


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["Plain text\n", SAMPLES[5][1]])
def test_utf16_without_a_mark(text, encoding):
    assert decode(text.encode(encoding)) == decode(text.encode(encoding), "utf-16") == text


@pytest.mark.parametrize("before", [1, 60_000])
def test_one_bad_byte_in_utf8_gives_its_line(lines_of, before):
    with pytest.raises(DragomanError, match=rf"line {before + 1}: byte 0xE9 is not valid utf-8"):
        lines_of("déjà vu ici\n".encode() * before + b"caf\xe9\n")


def test_a_code_page_that_shows_only_late(lines_of):
    page, text = SAMPLES[0]
    assert lines_of(b"0\n" * 300_000 + text.encode(page))[-1] == text


@pytest.mark.parametrize(
    "data", [random.Random(1).randbytes(3000), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(99)]
)
def test_binary_data_is_refused(data):
    with pytest.raises(DragomanError, match="binary"):
        decode(data)


@pytest.mark.parametrize("encoding", ["nonsense", "zlib", "rot13"])
def test_unknown_encodings(encoding):
    with pytest.raises(DragomanError, match="Unknown encoding"):
        decode(b"a", encoding)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
def test_only_lf_ends_a_line(lines_of, pack):
    assert lines_of(pack("a\rb\r\nc\u2028d\x85e\n\nf".encode())) == ["a\rb", "c\u2028d\x85e", "", "f"]


@given(st.lists(st.text("aé夏 \u2028", max_size=5)), st.integers(1, 7))
def test_where_the_chunks_are_cut_does_not_matter(lines, size):
    data = "".join(f"{line}\r\n" for line in lines).encode()
    chunks = [data[start : start + size] for start in range(0, len(data), size)]
    assert [line for group in line_groups(Decoder("f").stream(chunks), "f") for line in group] == lines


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


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_and_standard_input_are_read_alike(lines_of, encoding):
    text = SAMPLES[0][1]
    data = f"{text}\r\n{text}".encode(encoding)
    arrived = [line for group in arriving_lines(io.BytesIO(data), "input") for line in group]
    assert arrived == lines_of(data) == [text, text]
