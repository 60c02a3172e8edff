"""The peers that training is timed against do the same work as we do."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.speed_training import CASES, our_trainer
from sentree.trees.forest import Forest
from tests.twins.samples import random_model, random_trees

FOREST = Forest.from_trees(random_trees([1, 2, 17, 5, 1, 30, 9, 65]))
BATCHES = [np.arange(4, dtype=np.int32), np.arange(4, 8, dtype=np.int32)]


@pytest.fixture(scope="module")
def torch_trees():
    return pytest.importorskip("benchmarks.torch_trees")


@pytest.mark.parametrize("name", CASES)
def test_pytorch_computes_our_loss(torch_trees, name):
    settings, recipe, _ = CASES[name]
    model = random_model(settings)
    for trees, batch in zip(BATCHES, torch_trees.prepare(model, FOREST, BATCHES), strict=True):
        ours = our_trainer(model, FOREST, recipe).step(trees)
        assert torch_trees.TorchTrainer(model, recipe).epoch([batch]) * len(trees) == pytest.approx(
            ours, rel=1e-5
        )


@pytest.mark.parametrize("name", ["TE-RNN", "TE-RNTN"])
def test_pytorch_takes_our_steps_under_the_papers_recipe(torch_trees, name):
    model, recipe = random_model(CASES[name][0]), replace(CASES[name][1], l2=0.05)
    ours, theirs = our_trainer(model, FOREST, recipe), torch_trees.TorchTrainer(model, recipe)
    for trees in BATCHES * 2:
        ours.step(trees)
    theirs.epoch(torch_trees.prepare(model, FOREST, BATCHES * 2))
    trained = ours.model()
    np.testing.assert_allclose(theirs.network.table.detach().numpy(), trained.table, atol=1e-4)
    for weight, values in trained.cell.weights._asdict().items():
        np.testing.assert_allclose(
            theirs.network.w[weight].detach().numpy(), values, atol=1e-4, err_msg=weight
        )


def test_dynet_computes_our_loss_and_learns():
    dynet_trees = pytest.importorskip("benchmarks.dynet_trees")
    settings, recipe, _ = CASES["Tree-LSTM"]
    model = random_model(settings)
    theirs, batches = dynet_trees.DynetTrainer(model, recipe), dynet_trees.prepare(model, FOREST, BATCHES[1:])
    first = theirs.epoch(batches)
    assert first * 4 == pytest.approx(our_trainer(model, FOREST, recipe).step(BATCHES[1]), rel=1e-4)
    assert min(theirs.epoch(batches) for _ in range(5)) < first
