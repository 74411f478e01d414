"""A teacher model translates unpaired text, which makes pairs for both directions.

Read forward, the student learns to translate as the teacher does (distillation; Kim and Rush 2016).
Read backward, it learns to write the people's text from a machine's (back-translation; Sennrich et al. 2016).
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from dragoman.engines.choice import open_engine
from dragoman.errors import DragomanError
from dragoman.models.config import Direction
from dragoman.models.model import Model
from dragoman.text import languages
from dragoman.training.data.directions import Languages, with_reversed
from dragoman.training.data.kept_translations import KeptTranslations, kept_translations
from dragoman.training.data.unpaired import UnpairedText
from dragoman.training.progress import progress_display
from dragoman.translation.options import Options
from dragoman.translator import Translator

log = logging.getLogger(__name__)

# Sentences between looks at the clock, which a stopped run loses. Many at once make batches of like length.
_FIRST_ROUND, _LARGEST_ROUND = 256, 1024
# Greedy and with no repairs, a teacher gets through twice the text, which is worth more than a better half.
_OPTIONS = Options(beam=1, repair=False)
_QUOTATION_MARKS = frozenset('"“”„«»')


@dataclass(frozen=True)
class Lesson:
    """Unpaired text, and the model and direction that translate it."""

    text: UnpairedText
    teacher: Model
    direction: Direction
    is_own: bool = False
    """Whether that model is the student itself, which can learn from the pairs only backward."""

    @property
    def languages(self) -> Languages:
        return self.text.language, str(self.direction.target)


def plan_lessons(
    teacher: Model, text: UnpairedText, directions: Sequence[Languages], initial: Model | None = None
) -> list[Lesson]:
    """One for each language of the run that the teacher can put the text into, or failing that, `initial`."""
    targets = [target for source, target in with_reversed(directions) if source == text.language]
    covered = [target for target in targets if teacher.covering(text.language, target)]
    if not covered and initial:
        own = [one for one, target in directions if target == text.language and initial.covering(target, one)]
        if own:
            return [Lesson(text, initial, initial.direction(text.language, one), True) for one in own]
    if not covered:
        raise DragomanError(
            f"{text.path} is in {languages.name(text.language)}, so the teacher must translate "
            f"{text.language} to {' or '.join(targets)}. "
            f"{teacher.name} translates {teacher.describe_languages()}."
        )
    return [Lesson(text, teacher, teacher.direction(text.language, target)) for target in covered]


def taught_pairs(
    lesson: Lesson, threads: int, has_time: Callable[[], bool], progress: bool
) -> Iterator[tuple[str, str]]:
    """The pairs that the guards trust, of all that is translated already or while there is time."""
    teacher, sentences = lesson.teacher, lesson.text.sentences
    with kept_translations(teacher, lesson.direction) as kept:
        waiting = [sentence for sentence in sentences if sentence not in kept]
        earlier = len(sentences) - len(waiting)
        if waiting and has_time():
            log.info(
                "%s is translating %s sentences of %s.", teacher.name, f"{len(waiting):,}", lesson.text.path
            )
            translator = Translator(teacher, lesson.direction, open_engine(teacher, threads=threads))
            _translate(translator, waiting, kept, has_time, progress)
        translated = trusted = 0
        for sentence, translation in kept.of(sentences):
            translated += 1
            if translation and _keeps_quotations(sentence, translation):
                trusted += 1
                yield sentence, translation
    log.info(
        "The teacher has translated %s of the %s sentences of %s (%s of them earlier). Dropped %s that "
        "the guards distrust.",
        *(
            f"{translated:,}",
            f"{len(sentences):,}",
            lesson.text.path,
            f"{earlier:,}",
            f"{translated - trusted:,}",
        ),
    )


def _translate(
    translator: Translator,
    sentences: list[str],
    kept: KeptTranslations,
    has_time: Callable[[], bool],
    progress: bool,
) -> None:
    with progress_display("Teacher", progress) as show:
        done = 0
        while done < len(sentences):
            size = min(
                max(_FIRST_ROUND, done // 8), _LARGEST_ROUND
            )  # The time is overrun by an eighth at most.
            results = translator.translate_with(sentences[done : done + size], _OPTIONS)
            kept.add((one.source, None if one.warnings else one.translation) for one in results)
            done = min(done + size, len(sentences))
            show(done / len(sentences), f"{done:,} sentences translated")
            if not has_time():
                return


def _keeps_quotations(source: str, translation: str) -> bool:
    """Models often drop quotation marks, and the student would learn to."""
    before, after = (sum(map(_QUOTATION_MARKS.__contains__, text)) for text in (source, translation))
    return before == after
