import numpy as np

from dragoman.training.data.batches import Batches
from dragoman.training.data.mixture import Section
from dragoman.training.data.store import SOURCE, TARGET, TokenStore
from dragoman.training.recipe.settings import TrainingSettings
from dragoman.training.recipe.staging import Supply, staging
from dragoman.training.stages.rounds import RoundPlanner, drawn_rows
from dragoman.training.stages.subword_dropout import SubwordDropout
from tests.tiny import PAIRS, tiny_model, tiny_vocabulary


def test_subword_dropout_changes_the_cut_and_never_the_text():
    vocabulary, pairs = tiny_vocabulary(), [*PAIRS, ("<s> 猫 <0x41>", "</s> >>fr<<")]
    store = TokenStore.of([(*map(vocabulary.encode, pair), number) for number, pair in enumerate(pairs)])
    cuts = [
        SubwordDropout(vocabulary, vocabulary, rate).applied(store, np.random.default_rng(1))
        for rate in (0, 0.2, 1)
    ]
    assert len(store.tokens) == len(cuts[0].tokens) < len(cuts[1].tokens) < len(cuts[2].tokens)
    for cut in cuts:
        assert [
            tuple(vocabulary.decode(cut.sentence(row, side)) for side in (SOURCE, TARGET))
            for row in cut.sections
        ] == pairs


def test_rows_taken_from_a_store_and_joined_keep_their_sentences():
    examples = [([1, 2], [3], 0), ([4], [5, 6, 7], 1), ([8], [9], 2)]
    store = TokenStore.of(examples).taken(np.array([2, 0, 2])) + TokenStore.of(examples[1:2])
    found = [
        (store.sentence(row, SOURCE), store.sentence(row, TARGET), store.sections[row]) for row in range(4)
    ]
    assert found == [examples[row] for row in (2, 0, 2, 1)]


def test_rounds_show_every_row_before_any_again_and_keep_the_shares():
    sections = [Section(), Section(related=True, weight=0.5), Section(unpaired=True)]
    parallel, unpaired = (
        Batches(TokenStore.of([([5], [6], section) for section in rows]), tiny_model(), sections, 10, 1)
        for rows in ([0, 1] * 100, [2] * 900)
    )
    settings = TrainingSettings(batch_tokens=12, unpaired_from=0.2, unpaired_share=0.5, last_stage=0.1)
    planner, rounds = RoundPlanner(parallel, unpaired, settings), [None]
    for progress in (0, 0.3, 0.4, 0.5, 0.95):
        rounds.append(planner.following(rounds[-1], progress, 100))
    assert [one.counts for one in rounds[1:]] == [[100, 50, 0], *[[40, 20, 60]] * 3, [100, 0, 0]]
    uses = np.bincount(np.concatenate([drawn_rows(parallel, one) for one in rounds[1:]]))
    assert (set(uses[::2]), set(uses[1::2])) == ({3, 4}, {1, 2})
    assert len(set(np.concatenate([drawn_rows(unpaired, one) for one in rounds[1:]]))) == 180


def test_more_time_starts_back_translation_sooner_and_gives_it_more():
    supply = Supply(epoch=100_000, unpaired=2_000_000)
    short, middle, long = (staging(epochs * supply.epoch, supply) for epochs in (3, 12, 80))
    assert short.unpaired_from == 1 > middle.unpaired_from > long.unpaired_from
    assert middle.unpaired_share < long.unpaired_share
    assert staging(8_000_000, supply._replace(unpaired=5000)).unpaired_share < 0.05
    assert staging(8_000_000, supply._replace(unpaired=0)).last_stage == 0
