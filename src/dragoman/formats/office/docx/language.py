"""The language and the direction of text: what Word says of the source, and is told of the translation."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import groupby

from dragoman.formats.document import Original
from dragoman.formats.foreign import Labelled
from dragoman.formats.office.docx.paragraphs import run_text
from dragoman.formats.office.scripts import new_direction, script_in, script_of
from dragoman.text import languages
from dragoman.text.marks import name_set
from dragoman.text.xml import Element, local_name
from dragoman.text.xml import name_beside as word

# The schema fixes the order of properties. These are the ones that follow those that we set.
_FOLLOWERS = {
    "rtl": name_set("cs em lang eastAsianLayout specVanish oMath rPrChange"),
    "bidi": name_set(
        "adjustRightInd snapToGrid spacing ind contextualSpacing mirrorIndents suppressOverlap jc "
        "textDirection textAlignment textboxTightWrap outlineLvl divId cnfStyle rPr sectPr pPrChange"
    ),
    "bidiVisual": name_set(
        "tblStyleRowBandSize tblStyleColBandSize tblW jc tblCellSpacing tblInd tblBorders shd tblLayout "
        "tblCellMar tblLook tblCaption tblDescription tblPrChange"
    ),
}
_LANGUAGE_OF = {"western": "val", "asian": "eastAsia", "complex": "bidi"}


def labelled_runs(paragraph: Element, where: str) -> Iterator[Labelled[tuple[Element, ...]]]:
    """Each row of runs that name one language. A style's language is only a default, and is passed over."""
    runs = (run for run in paragraph.iter(word(paragraph, "r")) if _is_own_text(run, paragraph))
    for language, group in groupby(runs, key=_language):
        if language and (row := tuple(group)):
            yield Labelled(row, language, "".join(map(run_text, row)), where)


def _is_own_text(run: Element, paragraph: Element) -> bool:
    is_plain = run.find(word(run, "t")) is not None and run.find(word(run, "fldChar")) is None
    return is_plain and next(run.iterancestors(paragraph.tag)) is paragraph


def _language(run: Element) -> str:
    if (label := run.find("{*}rPr/{*}lang")) is None:
        return ""
    return label.get(word(run, _LANGUAGE_OF[script_in(run_text(run))]), "")


def carry_emphasis(root: Element, from_complex: bool) -> None:
    """Complex scripts have their own properties for bold, italics and size: bCs, iCs and szCs."""
    for name in ("b", "i", "sz"):
        old, new = (f"{name}Cs", name) if from_complex else (name, f"{name}Cs")
        for element in list(root.iter(word(root, old))):
            if local_name(properties := element.getparent()) == "rPr":
                for stale in properties.findall(word(element, new)):
                    properties.remove(stale)
                twin = deepcopy(element)
                twin.tag = word(element, new)
                (element.addprevious if from_complex else element.addnext)(twin)


def set_language(root: Element, original: Original) -> None:
    """Otherwise the spelling checker would underline every word."""
    source, target = original.source_language, original.target_language
    if not (source and target):
        return
    value, chosen = word(root, "val"), word(root, _LANGUAGE_OF[script_of(target)])
    for element in root.iter(word(root, "lang")):
        is_default = next(element.iterancestors(word(root, "docDefaults")), None) is not None
        if is_default or languages.matches(element.get(value, ""), source):
            element.set(chosen, target)


def set_direction(paragraph: Element, original: Original) -> None:
    if not (direction := new_direction(original)):
        return
    right_to_left = direction == "rtl"
    _set_property(paragraph, "bidi", right_to_left)
    for run in paragraph.iter(word(paragraph, "r")):
        text = run_text(run)
        if text and not (right_to_left and text.isascii() and any(map(str.isalpha, text))):
            _set_property(run, "rtl", right_to_left)


def turn_tables(root: Element, original: Original) -> None:
    if direction := new_direction(original):
        for table in root.iter(word(root, "tbl")):
            _set_property(table, "bidiVisual", direction == "rtl")


def _set_property(element: Element, name: str, is_on: bool) -> None:
    holder_tag = word(element, f"{local_name(element)}Pr")
    if (holder := element.find(holder_tag)) is None:
        element.insert(0, holder := element.makeelement(holder_tag))
    for old in holder.findall(word(element, name)):
        holder.remove(old)
    place = next((n for n, child in enumerate(holder) if local_name(child) in _FOLLOWERS[name]), len(holder))
    holder.insert(place, element.makeelement(word(element, name), {word(element, "val"): str(int(is_on))}))
