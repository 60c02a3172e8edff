import copy
import pickle

import numpy as np
import pytest

from sentree import SentreeError, Tree, read_trees
from sentree.trees.binarise import binarise
from sentree.trees.forest import Forest
from sentree.trees.tree import bottom_up
from tests.twins.samples import random_trees

TREES = random_trees([5, 1, 17, 2, 65])


def test_a_forest_holds_its_trees_and_their_spans():
    forest = Forest.from_trees(TREES)
    assert forest.to_trees() == TREES
    words = [word for tree in TREES for word in tree.words()]
    nodes = [node for tree in TREES for node in bottom_up(tree)]
    assert [words[first:end] for first, end in forest.spans] == [node.words() for node in nodes]


def test_an_empty_forest():
    forest = Forest.from_trees([])
    assert len(forest) == 0 and forest.to_trees() == [] and forest.spans.shape == (0, 2)


def test_taking_and_joining():
    taken = Forest.from_trees(TREES).take(np.array([4, 1, 1, 0]))
    assert taken.to_trees() == [TREES[at] for at in (4, 1, 1, 0)]
    other = [Tree(1, "NEW", "new")]
    joined = Forest.concatenate([Forest.from_trees(other), Forest.from_trees([]), taken])
    assert joined.to_trees() == other + taken.to_trees()
    assert all(column.dtype == np.int32 for column in (taken.left, taken.bounds, joined.left, joined.word))


@pytest.mark.parametrize(
    "bad",
    [
        "(2 a)",
        Tree(5, None, "a"),
        Tree(-2, None, "a"),
        Tree(2.5, None, "a"),
        Tree(2**40, None, "a"),
        Tree("positive", None, "a"),
        Tree(2),
        Tree(2, None, 7),
    ],
    ids=range(8),
)
def test_a_tree_made_wrongly_in_python_is_refused(bad):
    with pytest.raises(SentreeError):
        Forest.from_trees([bad])


def test_trees_are_equal_by_shape_and_content():
    a, b, c = (Tree(2, None, word) for word in "abc")
    left, right = Tree(children=(Tree(children=(a, b)), c)), Tree(children=(a, Tree(children=(b, c))))
    assert len({left, right, copy.deepcopy(left)}) == 2 and left != str(left)
    assert [node.word for node in left.walk()] == [None, None, "a", "b", "c"]


def test_a_node_with_3000_children_keeps_its_words_in_order():
    tree = Tree(3, "NP", None, tuple(Tree(2, "NN", str(n)) for n in range(3000)))
    binary = binarise(tree)
    assert binary.words() == tree.words() and {len(node.children) for node in binary.walk()} == {0, 2}
    assert [node.label for node in binary.walk() if node.children] == [3] + [None] * 2998


@pytest.mark.parametrize(
    ("opening", "closing", "words"), [("(2 (2 a) ", ")", 3001), ("(2 ", " (2 a))", 3001), ("(2 ", ")", 1)]
)
def test_a_tree_3000_levels_deep(tmp_path, opening, closing, words):
    text = opening * 3000 + "(2 a)" + closing * 3000
    (tmp_path / "deep.txt").write_text(text)
    [tree] = read_trees(tmp_path / "deep.txt")
    assert str(tree) == (text if words > 1 else "(2 a)") and str(tree) in repr(tree)
    assert len({tree, pickle.loads(pickle.dumps(tree)), copy.deepcopy(tree)}) == 1
    forest = pickle.loads(pickle.dumps(Forest.from_trees([tree])))
    assert forest.to_trees() == [tree] and forest.spans[-1].tolist() == [0, words]
