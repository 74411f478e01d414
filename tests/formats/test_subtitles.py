import pytest

from dragoman.errors import DragomanError
from tests.documents.fakes import Identity, Scripted, Shouting, through


def srt(*cues, step=2):
    return "\n".join(
        f"{n + 1}\n00:00:{n * step:02},000 --> 00:00:{n * step + 1:02},900\n{text}\n"
        for n, text in enumerate(cues)
    )


def vtt(*cues):
    return "WEBVTT\n\nNOTE a note\n\n" + srt(*cues).replace(",000", ".000").replace(",900", ".900 line:0")


@pytest.mark.parametrize(
    ("cues", "seen"),
    [
        (["We took\nthe ferry to", "Oslo.", "It was late."], ["We took the ferry to Oslo.", "It was late."]),
        (["- Ready?\n- Not yet"], ["Ready?\nNot yet"]),
        (["I thought...", "...that it was."], ["I thought that it was."]),
        (["Wait...", "Who is it?"], ["Wait...", "Who is it?"]),
        (["Row the boat", "Down the stream"], ["Row the boat", "Down the stream"]),
        (["LONDON, 1952", "We need time."], ["LONDON, 1952", "We need time."]),
        (["Two weeks later", "Our bus is late."], ["Two weeks later", "Our bus is late."]),
        (["After all that", "The bus is late."], ["After all that", "The bus is late."]),
        (["Yesterday", "I left."], ["Yesterday", "I left."]),
        (["We met", "Anna there.", "Ask Anna."], ["We met Anna there.", "Ask Anna."]),
        (["WE TOOK", "THE FERRY."], ["WE TOOK THE FERRY."]),
        (["I was", "[door slams]"], ["I was", "[door slams]"]),
        (["{\\an8}<i>We took</i>", "<i>the ferry.</i>"], ["We took the ferry."]),
    ],
)
def test_what_the_model_sees(cues, seen):
    out = through(translator := Shouting(), srt(*cues), "srt")
    assert sorted(translator.seen) == sorted(seen)
    assert out == srt(*cues).upper().replace("I>", "i>").replace("AN8", "an8")


def test_a_long_silence_ends_a_sentence():
    through(translator := Identity(), srt("We took", "the ferry.", step=9), "srt")
    assert translator.seen == ["We took", "the ferry."]


def test_a_sentence_is_spread_back_at_its_pause_and_styles_close_in_each_cue():
    translator = Scripted("Quand il pleut, nous restons à la maison.")
    out = through(translator, srt("<i>When it is raining,</i>", "<i>we stay\nat home.</i>"), "srt")
    assert out == srt("<i>Quand il pleut,</i>", "<i>nous restons à\nla maison.</i>")


def test_no_cue_is_left_empty():
    assert through(Scripted("Non."), srt("It is\ncertainly", "not so."), "srt") == srt("Non.", "Non.")


def test_vtt_keeps_settings_voices_classes_and_timestamps():
    source = vtt("<v Ann>one <c.red>two</c> &amp; six.", "ten <00:00:02.500>more")
    assert through(Shouting(), source, "vtt") == vtt(
        "<v Ann>ONE <c.red>TWO</c> &amp; SIX.", "TEN <00:00:02.500>MORE"
    )


def test_syntax_in_a_translation_stays_text():
    translator = Scripted("a --> <b>c")
    assert through(translator, vtt("Hello"), "vtt") == vtt("a --&gt; &lt;b&gt;c")
    assert through(translator, srt("Hello"), "srt") == srt("a → ‹b›c")


def test_cues_with_no_empty_line_between_them_or_one_within():
    source = srt("One.", "Two.\n\nSix.").replace("\n\n2", "\n2")
    assert through(Shouting(), source, "srt") == source.upper()


@pytest.mark.parametrize(
    ("text", "format", "cause"),
    [
        ("Just prose.\n", "srt", "no line of times"),
        (srt("One.") + "\n2\n00:00:xx --> later\nTwo.\n", "srt", "line 6 should give two times"),
        (srt("One."), "vtt", "starts with WEBVTT"),
    ],
)
def test_malformed_files_are_refused(text, format, cause):
    with pytest.raises(DragomanError, match=cause):
        through(Identity(), text, format)


def test_a_hard_break_is_a_break():
    out = through(translator := Shouting(), srt("Take it\\Nand go."), "srt")
    assert (translator.seen, out) == (["Take it and go."], srt("TAKE IT\\NAND GO."))


def test_a_line_of_spaces_ends_no_cue():
    cues = "WEBVTT\n\n00:01.0 --> 00:02.0\n \n{}\n \nname\n00:03.0 --> 00:04.0\n{}\n \nNOTE a\nb\n".format
    assert through(Shouting(), cues("One.", "Two."), "vtt") == cues("ONE.", "TWO.")
