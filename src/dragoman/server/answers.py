"""A translation in the API's terms."""

from itertools import chain
from typing import Any

from dragoman.documents.merging import TranslatedDocument
from dragoman.formats.document import Original
from dragoman.server.schemas import AUTO, TranslateFields
from dragoman.translation.results import Translation

Answer = dict[str, Any]


def asked_for(fields: TranslateFields) -> list[str]:
    """Dragoman's additions appear only on request, since some clients refuse a field that they don't know."""
    wanted = {
        "translatedText": True,
        "detectedLanguage": fields.source == AUTO,
        "alternatives": fields.alternatives,
        "warnings": fields.warnings,
        "alignment": fields.alignment,
        "sentences": fields.alignment or fields.confidence,
        "confidence": fields.confidence,
        "doubts": fields.confidence,
        "matches": fields.matches,
    }
    return [name for name, is_wanted in wanted.items() if is_wanted]


def of_text(result: Translation) -> Answer:
    others = dict.fromkeys(other.translation for other in result.alternatives)
    return {
        "translatedText": result.translation,
        "alternatives": [other for other in others if other != result.translation],
        "warnings": [
            {"kind": one.kind, "message": one.message, "source": one.source} for one in result.warnings
        ],
        "alignment": [link.to_json() for link in result.alignment or ()],
        "sentences": [link.to_json() for link in result.sentences],
        "confidence": round(1.0 if result.confidence is None else result.confidence, 4),
        "doubts": [doubt.to_json() for doubt in result.doubts],
        "matches": [match.to_json() for match in dict.fromkeys(chain(*result.recalled))],
    }


def unchanged(text: str) -> Answer:
    return of_text(Translation(text, text))


def of_html(fragment: Original, result: TranslatedDocument) -> Answer:
    return unchanged(result.content.decode()) | {"warnings": document_warnings(fragment, result)}


def document_warnings(original: Original, result: TranslatedDocument) -> list[Answer]:
    return [{"message": warning.removeprefix(original.name).lstrip(",: ")} for warning in result.warnings]
