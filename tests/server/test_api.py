import json
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.server.catalog import Catalog
from tests.server.serving import EN_FR, Fake, Lowering, ask, catalog_of, error_of, serving, texts_of

FIELDS = {"q": "Café & 🎉 + tea", **EN_FR}
ENGLISH, GERMAN = "Where is the station?", "Wo ist der Bahnhof, bitte?"
FRENCH, RUSSIAN = "Nous attendons à l'intérieur.", "Где находится железнодорожный вокзал?"
FORM = {"content-type": "application/x-www-form-urlencoded"}


@pytest.mark.parametrize(
    "sent",
    [
        {"json": FIELDS},
        {"data": FIELDS},
        {"params": FIELDS},
        {"files": {name: (None, value) for name, value in FIELDS.items()}},
        {"params": EN_FR | {"q": "overruled"}, "json": {"q": FIELDS["q"]}},
        {"content": json.dumps(FIELDS), "headers": FORM},
        {"content": json.dumps(FIELDS, ensure_ascii=False).encode("utf-8-sig")},
        {"content": "q=Café+%26+🎉+%2B+tea&source=EN&target=Fr".encode(), "headers": FORM},
        {"json": FIELDS | {"format": None, "alternatives": "", "api_key": "unneeded", "secret": 1}},
        {"json": FIELDS | {"source": "en-GB", "target": "fra", "format": "TEXT"}},
        {"json": FIELDS, "headers": {"connection": "Upgrade, HTTP2-Settings", "upgrade": "h2c"}},
    ],
)
def test_fields_come_in_any_encoding(client, sent):
    assert client.post("/translate", **sent).json() == {"translatedText": "CAFÉ & 🎉 + TEA"}


def test_an_array_gives_parallel_arrays(client):
    assert ask(client, ["b", "a long one", "b"], alternatives=2).json() == {
        "translatedText": ["B", "A LONG ONE", "B"],
        "alternatives": [["B 1", "B 2"], ["A LONG ONE 1", "A LONG ONE 2"], ["B 1", "B 2"]],
    }
    assert client.post("/translate", data=EN_FR | {"q": ["a", "b"]}).json() == {"translatedText": ["A", "B"]}


@pytest.mark.parametrize("source", ["en", "auto"])
@pytest.mark.parametrize("format", ["text", "html"])
@pytest.mark.parametrize("q", ["", [], ["", " \n"]])
def test_nothing_comes_back_as_nothing(client, q, format, source):
    assert ask(client, q, source=source, format=format).json()["translatedText"] == q


def test_a_long_text_fits_in_the_query_string(client):
    text = "été " * 4_000
    assert (
        client.post(f"/translate?{urlencode(EN_FR | {'q': text})}").json()["translatedText"] == text.upper()
    )


def test_html_keeps_its_markup(client):
    fragments = [
        '<a href="/x" title="home">go <b>on</b></a> &amp; <code>x</code>',
        '<meta charset="latin1">ж',
    ]
    assert ask(client, fragments, format="html", alternatives=1).json() == {
        "translatedText": [
            '<a href="/x" title="HOME">GO <b>ON</b></a> &amp; <code>x</code>',
            '<meta charset="latin1">Ж',
        ],
        "alternatives": [[], []],
    }


def test_the_fragments_of_a_page_share_a_call(fake):
    with serving(catalog_of(fake)) as client:
        answer = ask(client, [f"<p>no doubt {n}</p>" for n in range(30)], format="html", warnings=True).json()
    assert len(fake.calls) == 1
    assert answer["warnings"] == [[{"message": "line 1: This may be wrong."}]] * 30


def test_each_item_is_detected_by_itself(client):
    answer = ask(client, [ENGLISH, GERMAN, FRENCH, RUSSIAN, "Hello"], source="AUTO", warnings=True).json()
    assert [one["language"] for one in answer["detectedLanguage"]] == ["en", "de", "fr", "ru", "en"]
    assert all(90 < one["confidence"] <= 100 for one in answer["detectedLanguage"][:3])
    assert answer["translatedText"] == [ENGLISH.upper(), GERMAN.upper(), FRENCH, RUSSIAN, "HELLO"]
    assert [[one["kind"] for one in found] for found in answer["warnings"]] == [[], [], [], ["language"], []]


def test_a_detected_language_with_no_model_is_named(client):
    assert "seems to be in Russian" in error_of(ask(client, RUSSIAN, source="auto"))


def test_markup_does_not_sway_detection(client):
    html = f'<div class="the quick brown fox jumps over the lazy dog and then they were there">{GERMAN}</div>'
    assert ask(client, html, source="auto", format="html").json()["detectedLanguage"]["language"] == "de"


def test_a_language_that_the_detector_lacks_is_taken_on_trust():
    with serving(catalog_of(Fake(), "wo fr", "en fr")) as client:
        found = ask(client, ["Naka nga def? Maa ngi fi rekk.", ENGLISH], source="auto").json()[
            "detectedLanguage"
        ]
    assert (found[0], found[1]["language"]) == ({"language": "wo", "confidence": 0}, "en")


def test_doubtful_text_is_never_taken_for_a_target_that_the_detector_lacks():
    with serving(catalog_of(Fake(), "en wo")) as client:
        assert ask(client, "Hello", source="auto", target="wo").json()["translatedText"] == "HELLO"


@pytest.mark.parametrize(
    ("text", "code"), [(RUSSIAN, "ru"), ("Onde fica a estação de trem?", "pt-BR"), ("42", "en")]
)
def test_detect(client, text, code):
    [found] = client.post("/detect", data={"q": text}).json()
    assert (found["language"], set(found)) == (code, {"language", "confidence"})


def test_links_and_warnings_count_code_points(client):
    text = "🎉 Straße one. No doubt."
    answer = ask(client, text, alignment=True, warnings=True).json()
    assert ("one", "ONE") in texts_of(answer["alignment"], text, answer["translatedText"])
    assert texts_of(answer["sentences"], text, answer["translatedText"])[1] == ("No doubt.", "NO DOUBT.")
    assert answer["warnings"] == [{"kind": "doubt", "message": "This may be wrong.", "source": [14, 23]}]


def test_a_glossary_holds_for_its_own_request(client):
    glossary = {"ferry": "bac"}
    as_form = client.post("/translate", data=EN_FR | {"q": "a ferry", "glossary": json.dumps(glossary)})
    as_html = ask(client, "a ferry", glossary=glossary, format="html")
    assert as_form.json() == as_html.json() == {"translatedText": "A bac"}
    assert ask(client, "a ferry").json() == {"translatedText": "A FERRY"}


def test_the_first_model_answers_unless_another_is_named():
    first, second = catalog_of(Fake(), "en pt loud"), catalog_of(Lowering(), "en pt soft", "en pt-BR soft")
    with serving(Catalog(first.offers + second.offers)) as client:
        answers = [
            ask(client, "Word", **fields).json()["translatedText"]
            for fields in ({"target": "pt"}, {"target": "pt", "model": "soft"}, {"target": "pt-br"})
        ]
    assert answers == ["WORD", "word", "word"]


def test_too_many_alternatives_are_clamped(client):
    assert len(ask(client, "a", alternatives=50).json()["alternatives"]) == 10


def test_an_array_is_detected_text_by_text(client):
    found = client.post("/detect", json={"q": ["Wo ist der Bahnhof?", "Where is the station?"]}).json()
    assert [one["language"] for one in found] == ["de", "en"]


def test_libretranslates_own_codes_find_their_script_and_region():
    wanted = catalog_of(Fake(), "en zh-Hant", "en pt-BR").offers
    others = catalog_of(Lowering(), "en zh", "en pt").offers
    with serving(Catalog([*others, *wanted])) as client:
        codes = ["zt", "PB", "zh-TW", "zh", "pt", "pt-PT"]
        answers = [ask(client, "Word", target=code).json()["translatedText"] for code in codes]
    assert answers == ["WORD", "WORD", "WORD", "word", "word", "word"]


def test_languages_has_the_codes_that_clients_know_and_answers_a_post():
    with serving(catalog_of(Fake(), "en cmn-Hans")) as client:
        listed = client.post("/languages").json()
        assert listed == client.get("/languages").json()
        assert listed[0]["targets"] == ["cmn-Hans", "zh"]
        assert ask(client, "a", target="zh").json() == {"translatedText": "A"}


def test_languages_settings_and_health(client):
    listed = client.request("GET", "/languages", content=b"api_key=x").json()
    assert listed[0] == {"code": "en", "name": "English", "targets": ["fr", "de", "pt-BR", "he"]}
    assert {"code": "fr", "name": "French", "targets": []} in listed
    settings = client.get("/frontend/settings").json()
    assert settings["language"]["target"] == {"code": "fr", "name": "French"}
    assert (settings["keyRequired"], settings["charLimit"], settings["rightToLeft"]) == (
        False,
        100_000,
        ["he"],
    )
    assert ".docx" in settings["supportedFilesFormat"]
    assert client.get("/health").json() == {"status": "ok"}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"q": None}, "The field q must be a string or an array"),
        ({"q": 3}, "The field q must be"),
        ({"q": ["a", ["b"]]}, "The field q must be"),
        ({"source": None}, "The field source is missing"),
        ({"source": ["en"]}, "The field source must be a language code"),
        ({"source": "English"}, "Did you mean en?"),
        ({"source": "he"}, "does not translate from he to fr. It translates en to fr"),
        ({"target": "auto"}, "not a language code"),
        ({"target": "ja"}, "does not translate into ja"),
        ({"format": "docx"}, "The field format must be text or html."),
        ({"format": "html", "alignment": True}, "Alignment is for plain text"),
        ({"format": "html", "prefix": "a"}, "Prefix is for plain text"),
        ({"prefix": "a" * 20_001}, "the limit is 20,000"),
        ({"alternatives": -1}, "from 0 up"),
        ({"alternatives": True}, "from 0 up"),
        ({"glossary": "{"}, "The field glossary must be an object"),
        ({"glossary": {"a": 1}}, "The field glossary must be an object"),
        ({"glossary": '{"a": "\\ud800"}'}, "The field glossary must be an object"),
        ({"model": "../starter"}, "There is no model of that name here. Choose from fake."),
    ],
)
def test_a_bad_field_is_named(client, fields, message):
    assert message in error_of(client.post("/translate", json=FIELDS | fields))


def multipart(value, end=b"\r\n--b--\r\n"):
    return b'--b\r\nContent-Disposition: form-data; name="q"\r\n\r\n' + value + end


@pytest.mark.parametrize(
    ("kind", "body", "message"),
    [
        ("application/json", b'{"q": "a",', "not valid JSON"),
        ("application/json", b'["q"]', "must be an object"),
        ("application/json", b'{"q": "\\ud83d"}', "not valid JSON"),
        ("application/json", b'{"q": "\xed\xa0\x80"}', "not valid JSON"),
        ("application/json", b'{"q": "a", "alternatives": NaN}', "not valid JSON"),
        ("application/json", b"[" * 100_000, "not valid JSON"),
        ("application/json", b'{"q": "a", "alternatives": ' + b"9" * 5000 + b"}", "not valid JSON"),
        ("application/x-www-form-urlencoded", b"q=%ED%A0%80", "not valid UTF-8"),
        ("application/x-www-form-urlencoded", b"q=caf\xe9", "not valid UTF-8"),
        ("application/x-www-form-urlencoded", b"a=1&" * 5_000, "more than 4,000 fields"),
        ("multipart/form-data", multipart(b"a"), "not valid multipart"),
        ("multipart/form-data; boundary=b", multipart(b"a", end=b""), "cut short"),
        ("multipart/form-data; boundary=b", multipart(b"\xed\xa0\x80"), "not valid UTF-8"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_a_malformed_body_gets_400(client, kind, body, message):
    assert message in error_of(
        client.post("/translate", params=EN_FR, content=body, headers={"content-type": kind})
    )


TEXTS = st.lists(st.sampled_from(["en", "-", "1", " ", "\0", "\ud800", "🎉", "<", "{}"]), max_size=4).map(
    "".join
)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=4,
)
NAMES = [
    "q",
    "source",
    "target",
    "format",
    "alternatives",
    "glossary",
    "model",
    "warnings",
    "api_key",
    "file",
    "prefix",
    "confidence",
    "pairs",
]


@given(st.dictionaries(st.sampled_from(NAMES), ANYTHING, max_size=2))
def test_no_value_gets_500(client, fields):
    for path in ("/translate", "/detect", "/translate_file", "/sentences", "/tmx"):
        assert client.post(path, content=json.dumps(FIELDS | fields)).status_code in (200, 400)


def test_unknown_routes_answer_in_the_error_form(client):
    assert error_of(client.get("/metrics"), 404) and error_of(client.get("/translate"), 405)


def test_the_openapi_document_describes_the_fields(client):
    document = client.get("/openapi.json").json()
    body = document["paths"]["/translate"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert set(body["required"]) == {"q", "source", "target"}
    assert "translatedText" in document["components"]["schemas"]["Translated"]["properties"]
