"""The sentences are model-written."""

import pytest

from dragoman.text.address import formality_of, forms_in, has_forms

# Formal, informal and neither, with | between the sentences.
CASES = {
    "fr-CA": (
        "Pouvez-vous attendre ? | Fermez la porte. | Ne le dites à personne. | Voici votre clé.",
        "Je t'attends. | Ferme la porte. | Ne le dis à personne. | Dis-nous tout. | Où est ton sac ?",
        "J'ai un rendez-vous chez Sanchez. | Il s'est tu. | Le ton monte. | Ne pas fumer. | Va-t-il venir ?"
        " | Allons-y. | Les choses sont faites. | N'est-ce pas ? | Sommes-nous prêts ?",
    ),
    "de": ("Haben Sie Zeit? | Ich danke Ihnen.", "Hast du Zeit? | Gib mir das.", "Sie kommt. Ihr Hund auch."),
    "es": ("¿Cómo está usted?", "¿Puedes venir? | Es para ti.", "Quiero un té. | Son dieciséis."),
    "it": ("Mi scusi. | Grazie a Lei.", "Puoi venire? | Ti aspetto.", "Lei è mia sorella."),
    "pt": ("O senhor tem tempo? | Você sabe.", "Tens tempo? | É para ti.", "O senhor Silva chegou."),
    "nl": ("Hebt u tijd?", "Heb je tijd?", "Het uur is om."),
    "ro": ("Vă mulțumesc.", "Îți mulțumesc.", "Trenul a plecat."),
    "ru": ("Как вас зовут? | Подумайте.", "Как тебя зовут? | Знаешь?", "Выход там."),
    "hi": ("आपका नाम क्या है?", "तुम्हारा नाम क्या है?", "दरवाज़ा अपने आप खुला। | आपदा आई।"),
    "ne": ("तपाईंको नाम के हो?", "तिम्रो नाम के हो?", "पानी पर्यो।"),
}


@pytest.mark.parametrize("language", CASES)
def test_a_sentence_is_formal_informal_or_neither(language):
    for expected, sentences in zip(("formal", "informal", None), CASES[language], strict=True):
        found = {one: formality_of(one, language) for one in sentences.split(" | ")}
        assert found == dict.fromkeys(found, expected)


def test_a_text_with_both_forms_has_no_label():
    assert forms_in("Soyez gentils avec ton frère.", "fr") == {"formal", "informal"}
    assert formality_of("Soyez gentils avec ton frère.", "fr") is None


def test_a_language_with_no_rules_has_no_forms():
    assert (has_forms("en"), has_forms(None), formality_of("tu", "en")) == (False, False, None)
