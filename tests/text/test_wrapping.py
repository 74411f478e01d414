import textwrap

import pytest

from dragoman.text.rewriting import Rewrite
from dragoman.text.wrapping import full_lines, is_wrapped, joins

# A ¶ is a break that the margin forced, and ¦ one that took the place of no space.
CASES = {
    "narrow": "The old bridge will be closed until the¶end of the month because the men have¶not finished.",
    "mail": """From: Anna Berg <anna@example.org>
Subject: the order that we placed with you in the first week of March
Date: Monday

Dear Mr Olsen,
thank you for your letter about the delivery, which we discussed with¶Doctor Lind and his colleagues when they visited our office last week.¶We will send the rest of the goods as soon as the harbour opens, on¶12 May at the latest.

Please bring:
- a copy of the contract, signed by both of the parties that it names
- the receipts
1. first check the contents of every box against the list that we sent
2. then sign.

Best regards,
Anna Berg
Senior Vice President of Marketing and International Sales
Northern Shipping Company Ltd.
Tel: +47 555 0100
www.example.org""",  # noqa: E501
    "a name after a small word": "Ich schicke Ihnen morgen wie besprochen die¶Unterlagen für den Vertrag.",
    "no capitals": "הגשר הישן יהיה סגור עד סוף החודש מפני¶שהפועלים לא סיימו את הכביש.",
    "no spaces": "由于工人们还没有完成道路的施工这座旧桥¦将一直关闭到本月底。",
    "a hyphen": "The old bridge was designed by a very well-¦known engineer.",
    "a list with no markers": "buy milk and eggs from the corner shop\ncall the dentist about the next visit",
    "a sentence a line": "The old bridge will be closed until May.\nThe workers have not finished the road.",
    "titles": "Select the file that you want to open\nClick here to save all of your changes.",
    "a name above an address": "Dr. Anna Berg, Head of International Sales\nanna@example.org",
    "a contract": "The seller must deliver the goods by May; and\nthe buyer must pay for them by June.",
    "an address": "Anna Berg\nflat 3, old mill road\nlittle snoring, Norfolk.",
    "a table": "name of the first product\tprice in euros\nname of the other product\tprice in pounds.",
    "quoted at two depths": "> the old bridge will be closed until the\n>> end of the month, or so they say.",
}


def joined(text):
    return Rewrite(text, joins(text)).text


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("marked", CASES.values(), ids=CASES)
def test_only_the_breaks_that_the_margin_forced_are_joined(marked, newline):
    text = marked.replace("¶", "\n").replace("¦", "\n").replace("\n", newline)
    assert joined(text) == marked.replace("¶", " ").replace("¦", "").replace("\n", newline)


@pytest.mark.parametrize(("first", "later"), [("", ""), ("> ", "> "), ("- ", "  "), (">> 1. ", ">>    ")])
@pytest.mark.parametrize("width", [40, 60, 72, 100])
def test_a_paragraph_is_one_line_again(width, first, later):
    paragraph = " ".join(["We saw Anna in Oslo on 3 May, and I told her that the old bridge was shut."] * 4)
    assert joined(textwrap.fill(paragraph, width, initial_indent=first, subsequent_indent=later)) == (
        first + paragraph
    )


def test_a_file_is_wrapped_only_if_many_of_its_lines_go_on():
    sentences = [
        f"The old bridge will be closed until day {n}, since the road is not ready." for n in range(9)
    ]
    assert is_wrapped(textwrap.wrap(" ".join(sentences), 50))
    assert not is_wrapped(sentences) and not is_wrapped([*sentences, *CASES["narrow"].split("¶")[:2]])


def test_a_heading_is_no_full_line_and_a_link_does_not_set_the_margin():
    lines = ["News of the old bridge", "It will be closed until the end of", "May, as the council says at"]
    assert full_lines([*lines, f"https://example.org/{'a' * 60}"]) == [False, True, True]
