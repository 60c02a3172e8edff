"""Faults with trees and odd input that users reported in other tools."""

import pytest

import sentree
from recipes.holdout import read_rows


@pytest.fixture(scope="module")
def reported(data):
    return {case["kind"]: case["input"] for case in read_rows(data.parent / "cases/reported.jsonl")}


@pytest.fixture
def read(reported, tmp_path):
    def trees_of(kind):
        (tmp_path / "reported.txt").write_text(reported[kind])
        return sentree.read_trees(tmp_path / "reported.txt")

    return trees_of


@pytest.mark.parametrize(
    ("kind", "cause"), [("tree-error-no-line-number", "'Raining'"), ("label-out-of-range", "'8'.*0 to 4")]
)
def test_a_bad_label_is_named_with_its_line(read, kind, cause):
    with pytest.raises(sentree.SentreeError, match=rf"reported\.txt, line 2: bad label {cause}"):
        read(kind)


def test_a_root_with_three_children_is_binarised(read):
    [tree] = read("non-binary-tree")
    assert tree.label == 2 and len(tree.words()) == 6
    assert {len(node.children) for node in tree.walk()} == {0, 2}


def test_an_unlabelled_root_is_read_and_not_counted(read):
    trees = read("unlabelled-node")
    figures = sentree.load().evaluate(trees)
    assert trees[0].label is None and (figures["roots"], figures["nodes"]) == (0, 4)


@pytest.mark.parametrize(
    ("kind", "sentences"), [("empty-input", 0), ("punctuation-only", 1), ("short-input-crash", 1)]
)
def test_odd_input_gives_a_result(reported, kind, sentences):
    assert len(sentree.analyze(reported[kind]).sentences) == sentences


def test_punctuation_alone_is_neutral(reported):
    assert sentree.analyze(reported["punctuation-only"]).polarity == "neutral"


@pytest.mark.parametrize("kind", ["curly-apostrophe", "negation-capitalised"])
def test_typography_changes_nothing(reported, kind):
    plain = reported[kind].replace("’", "'").lower()
    assert sentree.analyze(reported[kind]).probabilities == sentree.analyze(plain).probabilities
