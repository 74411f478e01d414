"""200 model-written pairs, and the forms in which people save them."""

import csv
import gzip
import io
import json
import lzma
import zipfile
from itertools import product
from unicodedata import normalize
from xml.sax.saxutils import escape

import openpyxl

_WHO = [
    ("The baker", "Le boulanger"),
    ("My sister", "Ma sœur"),
    ('"Well," the pupil', "« Eh bien », l’élève"),
    ("Zoé & co", "Zoé & Cie"),
    ("Our very old neighbour from the village", "Notre très vieux voisin du village"),
]
_DOES = [
    ("buys", "achète"),
    ("prefers", "préfère"),
    ("looks, in vain, for", "cherche, en vain,"),
    ("has never once received", "n'a pas une seule fois reçu"),
    ("sells", "vend"),
]
_WHAT = [
    ("tea.", "du thé."),
    ('a 12" record.', 'un disque de 12".'),
    ("bread; it is warm.", "du pain ; il est chaud."),
    ("a cake for 5 €.", "un gâteau à 5 €."),
    ("a <red> key!", "une clé <rouge> !"),
    ('"the truth"', '"la vérité"'),
    ("the folder C:\\new.", "le dossier C:\\new."),
    ("the apples that grow at the bottom of the garden.", "les pommes qui poussent au fond du jardin."),
]
PAIRS = [tuple(map(" ".join, zip(*parts, strict=True))) for parts in product(_WHO, _DOES, _WHAT)]
PAIRS[0] = ('"An open quote', '"Un guillemet ouvert')
PAIRS[1] = ('"All of it is quoted."', '"Tout est cité."')
TSV = "".join(f"{en}\t{fr}\n" for en, fr in PAIRS)
EN, FR = ("".join(f"{pair[side]}\n" for pair in PAIRS) for side in (0, 1))
BACKWARDS = [(fr, en) for en, fr in PAIRS]
BROKEN = [(en.replace(" ", "\n", 1), fr.replace(" ", "\r\n", 2)) for en, fr in PAIRS]


def table(rows, delimiter=",", **options):
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def json_lines(make):
    return "".join(json.dumps(make(en, fr)) + "\n" for en, fr in PAIRS)


def tmx(encoding="UTF-8"):
    units = "".join(
        f'<tu><tuv xml:lang="de"><seg>Nein</seg></tuv><tuv xml:lang="FR-ca"><seg>{escape(fr)}</seg></tuv>\n'
        f'<tuv xml:lang="en-US"><seg><bpt i="1">&lt;b></bpt>{escape(en)}<ept i="1">&lt;/b></ept></seg>'
        "</tuv></tu>\n"
        for en, fr in PAIRS
    )
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n'
        f'<tmx version="1.4"><header srclang="en-US"/><body>\n{units}</body></tmx>\n'
    )


def xliff(version):
    sides = [f"<source>{escape(en)}</source><target>{escape(fr)}</target>" for en, fr in PAIRS]
    start = f'<xliff xmlns="urn:oasis:names:tc:xliff:document:{version}" version="{version}"'
    if version == "1.2":
        units = "\n".join(f"<trans-unit>{side}</trans-unit>" for side in sides)
        return f'{start}><file source-language="en" target-language="fr"><body>{units}</body></file></xliff>'
    units = "\n".join(f"<unit><segment>{side}</segment></unit>" for side in sides)
    return f'{start} srcLang="en-GB" trgLang="fr-FR"><file>{units}</file></xliff>'


def po(charset="UTF-8"):
    header = f'msgid ""\nmsgstr ""\n"Language: fr_FR\\n"\n"Content-Type: text/plain; charset={charset}\\n"\n'
    quoted = [[json.dumps(text, ensure_ascii=False) for text in pair] for pair in PAIRS]
    return header + "".join(f'\n#: a.c:1\nmsgid {en}\nmsgstr ""\n{fr}\n' for en, fr in quoted)


def _spaced(rows):
    return [entry for row in rows for entry in (row, ["", ""], [])]


_SEMICOLONS = table([("English", "French"), *PAIRS], ";")
_NUMBERED = [(number, en, fr) for number, (en, fr) in enumerate(PAIRS, 1)]
_CREDIT = "CC-BY 2.0 (France) Attribution: tatoeba.org"
_OPUS = {"README": "A corpus.", "LICENSE": "Free.", "X.en-fr.ids": "1\t1\n", "X.en-fr.xml": "<a/>"}

# Each form is the files to write, all of which are then named, in this order.
FORMS = {
    "parallel": {"c.en": EN, "c.fr": FR},
    "parallel, target first": {"c.fr": FR, "c.en": EN},
    "parallel, compressed": {"c.en.gz": gzip.compress(EN.encode()), "c.fr.xz": lzma.compress(FR.encode())},
    "parallel, Windows": {"c.en": EN.replace("\n", "\r\n").encode("cp1252"), "c.fr": FR.encode("utf-16")},
    "parallel, named": {"French.txt": FR.encode("cp1252"), "English.txt": EN.rstrip("\n")},
    "parallel, roles": {"c.tgt": FR, "c.src": EN},
    "parallel, unnamed": {"one.txt": EN, "two.txt": FR},
    "parallel, inner breaks": {"c.en": EN.replace(" ", "\r", 9), "c.fr": FR.replace(" ", "\u2028", 5)},
    "tsv": {"c.tsv": TSV},
    "tsv, marked": {"c.tsv": f"EN\tFR\n{TSV}".encode("utf-8-sig")},
    "tsv, unmarked UTF-16": {"c.tsv": TSV.encode("utf-16-le")},
    "tsv, Excel": {"c.txt": table([("target", "source"), *BACKWARDS], "\t").encode("utf-16")},
    "tsv, line breaks": {"c.tsv": table(BROKEN, "\t")},
    "tsv, all quoted": {"c.tsv": table(PAIRS, "\t", quoting=csv.QUOTE_ALL)},
    "tsv, Anki": {"fra.txt": "".join(f"{en}\t{fr}\t{_CREDIT} #{n}\n" for n, en, fr in _NUMBERED)},
    "tsv, Tatoeba": {"c.tsv": "".join(f"{n}\t{en}\t{n + 500}\t{fr}\n" for n, en, fr in _NUMBERED)},
    "tsv, xz": {"c.tsv.xz": lzma.compress(TSV.encode())},
    "csv": {"c.csv": table(PAIRS)},
    "csv, reversed": {"c.CSV": table([("fr-FR", "en_US"), *BACKWARDS])},
    "csv, French header": {"c.csv": table([("Français", "Anglais"), *BACKWARDS], ";")},
    "csv, cp1252": {"c.csv": _SEMICOLONS.encode("cp1252")},
    "csv, Mac": {"c.csv": _SEMICOLONS.replace("\r\n", "\r").encode("mac-roman")},
    "csv, sep line": {"c.csv": f"sep=;\r\n{_SEMICOLONS}"},
    "csv, line breaks": {"c.csv": table([("en", "fr"), *BROKEN])},
    "csv, title": {
        "c.csv": table([["Phrases, 2024"], [], ["By", "me"], *_spaced([("EN", "FR"), *PAIRS])], ";")
    },
    "csv, id": {"c.csv": table([("id", "Source text", "Translation"), *_NUMBERED])},
    "csv, other header": {"c.csv": table([("No", "Before", "After"), *_NUMBERED])},
    "csv, gzip": {"c.csv.gz": gzip.compress(_SEMICOLONS.encode("cp1252"))},
    "xlsx": {"c.xlsx": workbook(Sheet=PAIRS)},
    "xlsx, busy": {
        "c.xlsx": workbook(
            About=[["Read me"]],
            One=[["My phrases"], [], ["ID", "English", "French (France)"], *_NUMBERED[:50]],
            Two=_spaced([("fr", "en"), *BACKWARDS[50:]]),
        )
    },
    "jsonl": {"c.jsonl": json_lines(lambda en, fr: {"id": 1, "fr": fr, "en": en, "source": "web"})},
    "jsonl, roles": {"c.json": json_lines(lambda en, fr: {"src": en, "tgt": fr, "src_lang": "en"})},
    "jsonl, nested": {
        "c.jsonl.gz": gzip.compress(json_lines(lambda en, fr: {"translation": {"en": en, "fr": fr}}).encode())
    },
    "json array": {"c.json": json.dumps([{"en": en, "fr": fr} for en, fr in PAIRS], indent=2)},
    "parallel, blank end": {"c.en": f"{EN}\n \n", "c.fr": normalize("NFD", FR)},
    "bars": {"c.en-fr": TSV.replace("\t", " ||| ")},
    "bars, txt": {"c.txt": TSV.replace("\t", " ||| ")},
    "tmx": {"c.tmx": tmx()},
    "tmx, UTF-16": {"c.tmx": tmx("UTF-16").encode("utf-16")},
    "tmx, stale declaration": {"c.xml": tmx("UTF-16")},
    "tmx, cp1252, gzip": {"c.tmx.gz": gzip.compress(tmx("windows-1252").encode("cp1252"))},
    "xliff 1.2": {"c.xlf": xliff("1.2")},
    "xliff 2": {"c.xliff.xz": lzma.compress(xliff("2.0").encode())},
    "po": {"c.po": po()},
    "po, cp1252": {"c.po": po("CP1252").replace("\n", "\r\n").encode("cp1252")},
    "opus": {"en-fr.txt.zip": zipped({**_OPUS, "X.en-fr.en": EN, "X.en-fr.fr": FR})},
    "zipped tmx": {"c.zip": zipped({"c.tmx": tmx(), "__MACOSX/._c.tmx": "\0"})},
    "several": {"a.csv": table(PAIRS[:70]), "b.xlsx": workbook(Sheet=[("fr", "en"), *BACKWARDS[70:]])},
}
