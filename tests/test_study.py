"""The study's instruments, on networks and text small enough to know the answer."""

from collections import Counter

import numpy as np
import pytest
import torch
from study_agreement import contrasts
from study_cost import forward
from study_length import gradient_norms
from study_page import Page

from dragoman.networks.build import build_network
from dragoman.networks.config import RecurrentConfig, TransformerConfig


def test_the_contrasts_are_balanced_and_differ_in_the_predicate_alone():
    items = list(contrasts())
    assert len(set(items)) == 1280
    assert set(Counter((item.kind, item.distance) for item in items).values()) == {128}
    assert all(item.right != item.wrong for item in items)
    by_source = {item.source: (item.right, item.wrong) for item in items}
    assert by_source["The report on the activities must change."] == (
        "Le rapport sur les activités doit changer.",
        "Le rapport sur les activités doivent changer.",
    )
    assert by_source["The proposals on the role of the Council are good."] == (
        "Les propositions sur le rôle du Conseil sont bonnes.",
        "Les propositions sur le rôle du Conseil sont bons.",
    )


@pytest.mark.parametrize(("arch", "fades"), [("seq2seq", True), ("bahdanau", False)])
def test_only_attention_brings_the_gradient_to_the_middle_of_the_source(arch, fades):
    torch.manual_seed(1)
    network = build_network(RecurrentConfig(arch=arch, width=16, decoder_width=16), 50, 50)
    norms = gradient_norms(network, list(range(3, 43)), [5, 6, 7, 2], start=1)
    assert norms.shape == (40,)
    assert (norms[20] < 0.01 * np.mean(norms)) == fades


def test_token_by_token_is_the_same_work_as_the_whole_target():
    config = TransformerConfig(width=16, heads=2, feed_forward=16, encoder_layers=1, decoder_layers=1)
    network = build_network(config, 10, 10).eval()
    torch.testing.assert_close(forward(network, 3, 5, stepwise=True), forward(network, 3, 5))


def test_a_table_replaces_its_former_self_and_nothing_else(tmp_path):
    (path := tmp_path / "page.md").write_text(
        "Before\n<!-- a -->\n<!-- end -->\n<!-- b -->\nB\n<!-- end -->\n"
    )
    for value in ("old", r"\1"):
        Page(path).write("a", value)
    assert path.read_text() == "Before\n<!-- a -->\n\\1\n<!-- end -->\n<!-- b -->\nB\n<!-- end -->\n"
