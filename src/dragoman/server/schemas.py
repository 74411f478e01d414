"""What each route takes and gives. These classes check the requests, and they are the OpenAPI docs."""

from typing import Annotated, Any, Literal, NotRequired, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    InstanceOf,
    ValidationError,
)
from pydantic.json_schema import WithJsonSchema
from pydantic_core import from_json
from typing_extensions import TypedDict  # pydantic cannot read typing's own before Python 3.12.

from dragoman.errors import DragomanError
from dragoman.server.fields import Upload
from dragoman.text import languages
from dragoman.text.address import Formality

AUTO = "auto"
MOST_ALTERNATIVES = 10


def _source_code(code: str) -> str:
    return AUTO if code.lower() == AUTO else languages.requested(code)


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _not_boolean(value: Any) -> Any:
    return None if isinstance(value, bool) else value


def _clamped(alternatives: int) -> int:
    return min(alternatives, MOST_ALTERNATIVES)


def _parsed(value: Any) -> Any:
    """A form has only strings, so there an object comes as JSON text."""
    return from_json(value) if isinstance(value, str) else value


_Code = Annotated[str, Field(max_length=40)]
_Glossary = Annotated[dict[str, str | None], BeforeValidator(_parsed)]


class Fields(BaseModel):
    """Each description ends the sentence "The field X must be ...", which is the message for a bad value."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    api_key: str = ""
    """the server's key, if it has one"""

    @classmethod
    def checked(cls, fields: dict[str, Any]) -> Self:
        # Clients send null or "" for what they leave unset.
        given = {name: value for name, value in fields.items() if name == "q" or value not in (None, "")}
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            fault = error.errors(include_input=False)[0]
            name = str(fault["loc"][0])
            verb = "is missing. It must be" if fault["type"] == "missing" else "must be"
            raise DragomanError(f"The field {name} {verb} {cls.model_fields[name].description}.") from None


class DetectFields(Fields):
    q: str | list[str] = Field(examples=["Where is the station?"])
    """a string or an array of strings: the text"""


class PairFields(Fields):
    source: Annotated[_Code, AfterValidator(_source_code)] = Field(examples=["en"])
    """a language code, or auto"""
    target: Annotated[_Code, AfterValidator(languages.requested)] = Field(examples=["fr"])
    """a language code"""
    model: Annotated[str, Field(max_length=300)] | None = None
    """the name of a loaded model; by default, the first that has the languages"""


class WordingFields(PairFields):
    glossary: _Glossary = {}
    """an object that gives each term its translation, or null to leave the term as it is"""
    formality: Annotated[Formality, BeforeValidator(_lower)] | None = None
    """formal or informal: how to address the reader, if the model can be asked"""


class TranslatingFields(WordingFields):
    warnings: bool = False
    """true or false: whether to report what could not be kept"""


class TranslateFields(TranslatingFields):
    q: str | list[str] = Field(examples=["Where is the station?"])
    """a string or an array of strings: the text"""
    format: Annotated[Literal["text", "html"], BeforeValidator(_lower)] = "text"
    """text or html"""
    alternatives: Annotated[int, Field(ge=0), BeforeValidator(_not_boolean), AfterValidator(_clamped)] = 0
    """a whole number from 0 up: how many other translations to give, of which 10 is the most"""
    alignment: bool = False
    """true or false: whether to link the words and the sentences of plain text"""
    confidence: bool = False
    """true or false: whether to give the confidence and the doubtful words of plain text"""
    matches: bool = False
    """true or false: whether to give the pairs of the server's memory that plain text drew on"""
    prefix: str = ""
    """a string: how the translation of plain text starts, which may stop within a word"""
    join_lines: bool = True
    """true or false: whether to join the lines of a wrapped paragraph of plain text, as is the default"""


class FileFields(TranslatingFields):
    file: Annotated[InstanceOf[Upload], WithJsonSchema({"type": "string", "format": "binary"})]
    """one uploaded file, in multipart/form-data"""
    encoding: Annotated[str, Field(pattern=r"^[\w.: -]{1,40}$")] | None = None
    """the name of the file's encoding, such as cp1252; by default it is detected"""


class ExplainFields(PairFields):
    q: str = Field(examples=["Where is the station?"])
    """a string: one sentence"""
    translation: str | None = None
    """a string: the translation to explain; by default, the model's own"""
    format: Annotated[Literal["json", "html"], BeforeValidator(_lower)] = "json"
    """json for the explorer's data, or html for its page"""


class SentencesFields(PairFields):
    q: str = Field(examples=["Good morning. Where is the station?"])
    """a string: the text"""


class NextWordsFields(WordingFields):
    q: str = Field(examples=["Where is the station?"])
    """a string: one sentence"""
    prefix: str = Field("", examples=["Où est "])
    """a string: its translation up to the start of a word"""


class AlignFields(PairFields):
    q: str = Field(examples=["Where is the station?"])
    """a string: one sentence"""
    translation: str = Field(examples=["Où est la gare ?"])
    """a string: its translation"""


class SuggestFields(PairFields):
    q: str = Field(examples=["Where is the station?"])
    """a string: the original"""
    s: str = Field(examples=["Où se trouve la gare ?"])
    """a string: its corrected translation"""


class TmxFields(Fields):
    source: Annotated[_Code, AfterValidator(languages.requested)] = Field(examples=["en"])
    """a language code"""
    target: Annotated[_Code, AfterValidator(languages.requested)] = Field(examples=["fr"])
    """a language code"""
    pairs: Annotated[list[tuple[str, str]], BeforeValidator(_parsed)] = Field(examples=['[["Yes.", "Oui."]]'])
    """an array of pairs, each an array of a sentence and its translation"""


class Error(TypedDict):
    error: str


class Detected(TypedDict):
    confidence: float
    language: str


class Link(TypedDict):
    """Spans are [start, end) in code points."""

    source: tuple[int, int]
    target: tuple[int, int]
    weight: float


class Problem(TypedDict):
    message: str
    kind: NotRequired[str]
    source: NotRequired[tuple[int, int]]


class Doubt(TypedDict):
    target: tuple[int, int]
    confidence: float


class Match(TypedDict):
    similarity: float
    source: str
    target: str


class Translated(TypedDict):
    """When q is an array, each field is an array with an item for each text."""

    translatedText: str | list[str]
    detectedLanguage: NotRequired[Detected | list[Detected]]
    alternatives: NotRequired[list[str] | list[list[str]]]
    warnings: NotRequired[list[Problem] | list[list[Problem]]]
    alignment: NotRequired[list[Link] | list[list[Link]]]
    sentences: NotRequired[list[Link] | list[list[Link]]]
    confidence: NotRequired[float | list[float]]
    doubts: NotRequired[list[Doubt] | list[list[Doubt]]]
    matches: NotRequired[list[Match] | list[list[Match]]]


class Sentence(TypedDict):
    source: tuple[int, int]
    text: str
    before: str


class Sentences(TypedDict):
    sentences: list[Sentence]
    detectedLanguage: NotRequired[Detected]


class NextWord(TypedDict):
    word: str
    translation: str


class NextWords(TypedDict):
    words: list[NextWord]


class Aligned(TypedDict):
    alignment: list[Link]


class Success(TypedDict):
    success: bool


class Tmx(TypedDict):
    tmx: str


class TranslatedFile(TypedDict):
    translatedFileUrl: str
    detectedLanguage: NotRequired[Detected]
    warnings: NotRequired[list[Problem]]


class Language(TypedDict):
    code: str
    name: str
    targets: list[str]
