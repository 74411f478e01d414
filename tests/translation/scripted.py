"""A translator whose model does as a test tells it, faults included."""

import string
from functools import cache

import numpy as np

from dragoman import Translator
from dragoman.engines.engine import Forced
from dragoman.engines.request import Hypothesis
from dragoman.models.config import AlignmentHeads, Direction, ModelConfig
from dragoman.models.model import Model
from dragoman.networks.config import RecurrentConfig
from dragoman.text.subwords import learn_vocabulary, locate
from dragoman.text.words import word_spans

# Model-written.
_WORDS = """the:le cat:chat dog:chien is:est here:ici sees:voit and:et costs:coûte today:maintenant
    open:ouvrez door:porte now:vite red:rouge wine:vin we:nous wait:attendons not:pas
    files:fichiers has:possède"""
WORDS = dict(pair.split(":") for pair in _WORDS.split())
UNKNOWN = "\ufffd"  # In a script, stands for the unknown token.


@cache
def vocabulary():
    """Like T5's, it has no braces and few accents."""
    letters = " ".join(string.ascii_letters + string.digits + "éûàèöüäß£€°«»’.,;:!?'\"()-%/_*@$&+=#")
    words = [*WORDS, *WORDS.values(), "Paris", "NASA"]
    return learn_vocabulary([letters, *[" ".join(words)] * 20], 100, byte_fallback=False)


def word_for_word(sentence):
    for start, end in reversed(word_spans(sentence)):
        word = sentence[start:end]
        if word.lower() in WORDS and not (word.isupper() and len(word) > 1):
            french = WORDS[word.lower()]
            sentence = sentence[:start] + (french.capitalize() if word.istitle() else french) + sentence[end:]
    return sentence


class ScriptedEngine:
    """`script` gives a sentence's hypotheses, or None for word for word. Word n attends to word n."""

    name, has_threads = "scripted", False

    def __init__(self, script, attends):
        self.script, self.attends, self.seen = script, attends, []
        self.likes, self.doubts, self.requests, self.is_stubborn = "", [], [], False

    def search(self, requests, search):
        return [self._obeying(request)[: search.n_best] for request in requests]

    def force(self, sources, targets, states=False):
        return [
            Forced(self._scores(ids), self._attention(source, ids), np.ones((len(ids) + 1, 4), np.float32))
            for source, ids in zip(sources, targets, strict=True)
        ]

    def _obeying(self, request):
        """A required phrase that a hypothesis lacks takes its place. A hook is not heeded."""
        self.requests.append(request)
        beam = []
        for one in self._beam(request.source, request.prefix):
            ids = list(one.ids)
            for forms, place in reversed(request.required):
                if not any(_holds(ids, form) for form in forms) and not self.is_stubborn:
                    ids[place.start : place.stop] = forms[0]
            if not any(_holds(ids, phrase) for phrase in request.barred):
                beam.append(
                    Hypothesis(ids, one.score, self._scores(ids), True, self._attention(request.source, ids))
                )
        return beam

    def predict(self, sources, targets):
        """Each hypothesis of the script that starts with the target votes for its next token."""
        rows = np.full((len(sources), len(vocabulary())), -30.0)
        for row, source, given in zip(rows, sources, targets, strict=True):
            for one in reversed(self._beam(source, [])):
                if one.ids[: len(given)] == given:
                    row[[*one.ids, vocabulary().end][len(given)]] = one.score
        return list(rows)

    def _beam(self, source, beginning):
        self.seen.append(sentence := vocabulary().decode(source))
        texts = self.script(sentence)
        texts = word_for_word(sentence) if texts is None else texts
        beam = [vocabulary().encode(text) for text in ([texts] if isinstance(texts, str) else texts)]
        beam = [_going_on(beginning, ids) for ids in beam] if beginning else beam
        return [
            Hypothesis(ids, -1.0 - rank, self._scores(ids), True, self._attention(source, ids))
            for rank, ids in enumerate(beam)
        ]

    def _scores(self, ids):
        factor = 1 if self.likes in vocabulary().decode(ids) else 20
        return np.array([-9.0 if one in self.doubts else -0.1 for one in (*ids, None)]) * factor

    def _attention(self, source, target):
        if not self.attends:
            return None
        columns, rows = (np.array(_word_numbers(ids)) for ids in (source, [*target, vocabulary().end]))
        return (rows[:, None] == columns).astype(np.float32)


def _holds(ids, phrase):
    return any(ids[start : start + len(phrase)] == list(phrase) for start in range(len(ids)))


def _going_on(beginning, ids):
    """A beginning that leaves the script takes the place of as many of its words."""
    if ids[: len(beginning)] == beginning:
        return ids
    count = len(vocabulary().decode(beginning).split())
    return [*beginning, *vocabulary().encode(" ".join(vocabulary().decode(ids).split()[count:]))]


def _word_numbers(ids):
    text = vocabulary().decode(ids)
    starts = [start for start, _ in word_spans(text)]
    return [
        np.searchsorted(starts, end) + (start == len(text))
        for start, end in locate(vocabulary().pieces_of(ids), text)
    ]


def scripted(script=None, *, attention=True, most_tokens=512, languages=("en", "fr"), lexicon=None):
    """`script` is a function, or a mapping from what the model sees to what it writes."""
    network = RecurrentConfig(arch="bahdanau" if attention else "seq2seq", width=8, decoder_width=8)
    direction = Direction(source=languages[0], target=languages[1])
    config = ModelConfig(network=network, directions=(direction,), max_source_tokens=most_tokens)
    heads = AlignmentHeads(layer=0, heads=(0,), step="output")
    model = Model(
        "scripted",
        config,
        vocabulary(),
        vocabulary(),
        dict,
        chosen_heads=heads,
        read_lexicon=lexicon and (lambda: lexicon),
    )
    script = script if callable(script) else (script or {}).get
    engine = ScriptedEngine(script, attention)
    translator = Translator(model, direction, engine)
    translator.scripted_engine = engine
    return translator


def seen(translator):
    return translator.scripted_engine.seen


def one(translator, text, **options):
    (result,) = translator.translate_detailed([text], **options)
    return result


def kinds(result):
    return [problem.kind for problem in result.warnings]


def linked(result):
    return [
        (result.source[slice(*link.source)], result.translation[slice(*link.target)])
        for link in result.alignment
    ]
