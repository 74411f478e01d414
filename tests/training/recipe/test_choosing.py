import pytest

from dragoman.training.recipe.budget import Budget, parse_duration
from dragoman.training.recipe.choosing import RecipeChooser
from dragoman.training.recipe.presets import ARCHITECTURES, PRESETS
from dragoman.training.recipe.settings import Overrides
from dragoman.training.recipe.staging import Supply


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("90s", 90), ("5m", 300), ("1h30m", 5400), ("1.5 Hours", 5400), ("2 min 5 sec", 125)],
)
def test_durations(text, seconds):
    assert parse_duration(text) == seconds


def chooser(time=None, epochs=None, rate=5e10, arch="transformer"):
    return RecipeChooser(arch, None, Budget.of(time, epochs, None), Overrides(), rate)


def test_size_follows_the_data_the_budget_and_the_machine():
    assert [chooser(time).choose_preset(5e5) for time in ("1m", "5m", "2h")] == ["tiny", "small", "medium"]
    assert chooser("12m", rate=5e11).choose_preset(5e5) == "medium"
    assert [chooser("150h").choose_preset(tokens) for tokens in (1e4, 1e8)] == ["tiny", "large"]


def test_back_translation_keeps_a_network_small_unless_there_is_much_time():
    sizes = [chooser(time, rate=1e11).choose_preset(1e6, back_translates=True) for time in ("1h", "10h")]
    assert sizes == ["small", "medium"]


def test_attention_is_guided_more_firmly_in_little_text():
    small = chooser().network("small")
    scarce, plenty = (chooser("5m").from_scratch(small, 4000, Supply(size)) for size in (10**5, 10**8))
    assert scarce.training.alignment_weight > plenty.training.alignment_weight > 0


def test_dropout_and_batch_grow_with_the_passes():
    small = chooser().network("small")
    few, many = (chooser(epochs=epochs).from_scratch(small, 4000, Supply(500_000)) for epochs in (1, 20))
    assert (few.network.dropout, many.network.dropout) == (0, 0.19)
    assert few.training.batch_tokens < many.training.batch_tokens


@pytest.mark.parametrize("arch", ARCHITECTURES)
@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_gives_a_recipe_of_its_family(arch, preset):
    choosing = chooser("5m", arch=arch)
    assert choosing.from_scratch(choosing.network(preset), 4000, Supply(500_000)).network.arch == arch


def test_only_text_that_is_seen_many_times_is_cut_in_other_ways():
    small = chooser().network("small")
    few, many = (chooser(epochs=epochs).from_scratch(small, 4000, Supply(500_000)) for epochs in (7, 20))
    assert (few.training.subword_dropout, many.training.subword_dropout) == (0, 0.05)


def test_a_few_new_letters_are_adapted_gently_and_a_new_language_is_not():
    network = chooser().network("base")
    known, letters, language = (
        chooser("5m").adaptation(network, 32000, Supply(10_000), share).training for share in (0, 0.002, 0.6)
    )
    assert known.learning_rate == letters.learning_rate == 0.0015 < language.learning_rate
    assert [one.embedding_rate for one in (known, letters, language)] == [1, 1, 5]
    assert [one.new_pieces_only for one in (known, letters, language)] == [True, True, False]
    assert [one.max_epochs for one in (known, letters, language)] == [12, 12, None]
