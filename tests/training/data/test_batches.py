from collections import Counter
from dataclasses import replace
from itertools import islice, pairwise
from random import Random

import numpy as np
import pytest
import torch

from dragoman.models.config import Direction
from dragoman.text.subwords import Vocabulary
from dragoman.training.data import batches
from dragoman.training.data.mixture import Section
from dragoman.training.data.shuffled import ShuffledPairs, TextPair
from dragoman.training.data.store import TokenStore, write_store
from tests.tiny import tiny_model


def batches_of(folder, examples, sections, model=None):
    write_store(folder / "s", examples)
    return batches.Batches(TokenStore.open(folder / "s"), model or tiny_model(), sections, tokens=60, seed=1)


@pytest.mark.parametrize("alike", [1, 3])
def test_an_epoch_has_every_pair_once_and_can_be_joined_anywhere(tmp_path, monkeypatch, alike):
    monkeypatch.setattr(batches, "_POOL", 200)
    random = Random(0)
    examples = [([70000 + n] * random.randint(1, 9), [n] * random.randint(1, 9), 0) for n in range(500)]
    some = replace(batches_of(tmp_path, examples, [Section()]), alike=alike)
    order = [rows.tolist() for rows in islice(some.order(), 130)]
    flat = [row for rows in order for row in rows]
    assert sorted(flat[:500]) == sorted(flat[500:1000]) == list(range(500))
    assert flat[:500] != flat[500:1000]
    for place in range(0, 120, 7):
        assert next(some.order(sum(map(len, order[:place])))).tolist() == order[place]


def test_batches_alike_mostly_have_the_shape_of_the_one_before(tmp_path):
    random = Random(0)
    examples = [([5] * random.randint(1, 5), [6] * random.randint(1, 5), 0) for _ in range(3000)]

    def repeats(some):
        shapes = [(len(rows), *some.store.lengths[rows].max(0)) for rows in islice(some.order(), 150)]
        return sum(one == other for one, other in pairwise(shapes))

    some = batches_of(tmp_path, examples, [Section()])
    assert repeats(some) < 15
    assert repeats(replace(some, alike=3)) > 90


def test_an_epoch_shows_each_section_as_often_as_its_weight_says(tmp_path):
    examples = [([5], [6], int(row >= 20)) for row in range(220)]
    some = batches_of(tmp_path, examples, [Section(weight=3), Section(weight=0.5)])
    rows = np.concatenate(list(islice(some.order(), 60))).tolist()
    first, second = Counter(rows[:160]), Counter(rows[160:320])
    assert some.epoch_size == 160
    assert [first[row] for row in range(20)] == [3] * 20
    assert sorted(first[row] for row in range(20, 220)) == [0] * 100 + [1] * 100
    assert set(first) != set(second)  # What one epoch leaves out is not lost to the next.


def test_a_batch_is_framed_shifted_padded_and_masked(tmp_path):
    model = tiny_model()
    size, tags = len(model.source), [">>fr<<", ">>en<<", ">>back<<"]
    directions = (
        Direction(source="en", target="fr", tag=tags[0]),
        Direction(source="fr", target="en", tag=tags[1]),
    )
    model = replace(
        model,
        source=Vocabulary(model.source.sentencepiece, model.source.pieces + tags),
        config=model.config.model_copy(update={"directions": directions}),
    )
    sections = [Section(), Section(direction=1, back_translated=True)]
    some = batches_of(tmp_path, [([5, 70000, 4], [6], 0), ([7], [8, 9], 1)], sections, model)
    batch = some.tensors(np.arange(2), torch.device("cpu"))
    assert batch.source[batch.source_mask].tolist() == [size, 5, 70000, 4, 2, size + 2, size + 1, 7, 2]
    assert batch.lead_lengths.tolist() == [1, 2]
    assert batch.inputs[batch.target_mask].tolist() == [1, 6, 1, 8, 9]
    assert batch.labels[batch.target_mask].tolist() == [6, 2, 8, 9, 2]


def test_samples_of_the_shuffled_text_are_fair_and_do_not_overlap(tmp_path):
    pairs = (TextPair(f"a\u2028{n}", f"b\t{n}", n % 2) for n in range(8000))
    text = ShuffledPairs(tmp_path / "text", pairs, 1)
    first = set(text.sample(np.array([0, 0]), np.array([100, 10])))
    rest = set(text.sample(np.array([100, 10]), np.array([10**6, 10**6])))
    assert Counter(pair.origin for pair in first) == {0: 100, 1: 10}
    assert (len(rest), len(first | rest)) == (7890, 8000)
    assert max(int(pair.source[2:]) for pair in first) > 7000
