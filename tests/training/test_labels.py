import numpy as np
import pytest

from sentree import SentreeError
from sentree.training.examples import from_lists

NEG, NEU, POS, WORST, BEST = "negative", "neutral", "positive", "very negative", "very positive"


def read(values, names=None, notify=lambda line: None):
    return from_lists(["text"] * len(values), values, names, notify).labels


@pytest.mark.parametrize(
    ("values", "names", "meant", "n_classes"),
    [
        (["NEG", " Neutral ", "pos"], None, [NEG, NEU, POS], 3),
        (["Very_Negative", "negative", "very positive"], None, [WORST, NEG, BEST], 5),
        (["+", "-"], None, [POS, NEG], 2),
        ([True, False], None, [POS, NEG], 2),
        ([0, 1.0, "1"], None, [NEG, POS, POS], 2),
        (["−1", "0", "+1"], None, [NEG, NEU, POS], 3),
        (np.array([-1, 1]), None, [NEG, POS], 2),
        ([-2, 0, 1], None, [WORST, NEU, POS], 5),
        ([0, 1, 3, 4], None, [WORST, NEG, POS, BEST], 5),
        ([0, 2, 4], None, [NEG, NEU, POS], 3),
        (["1,0", "3,0", "5,0"], None, [WORST, NEU, BEST], 5),
        (["1 star", "★★☆☆☆", "3/5", "4.0 out of 5 stars"], None, [WORST, NEG, NEU, POS], 5),
        ([POS, POS], None, [POS, POS], 3),
        ([1, 2, 3], "1,2,3", [NEG, NEU, POS], 3),
        ([1, 2, 3], [1, 2, 3, 4, 5], [WORST, NEG, NEU], 5),
        (["Bull", "bear"], "bear, bull", [POS, NEG], 2),
        (["mixed", "spam", "pos", "neg"], "mixed=neutral,spam=skip", [NEU, POS, NEG], 3),
        ([0, 1], {0: POS, 1: NEG}, [POS, NEG], 2),
        ([POS, None, float("nan"), "", NEG], None, [POS, NEG], 2),
    ],
)
def test_labels_are_read_as_people_mean_them(values, names, meant, n_classes):
    labels = read(values, names)
    assert [labels.classes[target] for target in labels.target] == meant
    assert len(labels.classes) == n_classes


@pytest.mark.parametrize(
    ("values", "names", "message"),
    [
        ([1, 2, 3], None, "positions 0, 1, 2: the labels '1', '2', '3' fit no .*label_names=\"1,2,3\""),
        ([0, 1, 2], None, "fit no single scale"),
        ([1, 2, 3, 4], None, "fit no single scale"),
        ([0, 3, 5], None, "fit no single scale"),
        ([1, 10], None, "fit no single scale"),
        ([POS, "postive", NEG], None, "position 1: unknown label 'postive'.*postive=skip"),
        ([POS, "-", NEG], None, "unknown label '-'"),
        ([1, 4.5, 5], None, "unknown label '4.5'"),
        ([1, 2, 3], "1,2", "position 2: unknown label '3'"),
        (["a", "b"], "a=happy,b=negative", "whose meanings are"),
        (["a", "b"], "a,a", "different labels"),
        (["a", "b"], "a=skip,b=skip", "every label is skipped"),
        ([None, ""], None, "no row has a label"),
        ([], None, "no texts"),
    ],
)
def test_doubtful_labels_stop_with_rows_and_cure(values, names, message):
    with pytest.raises(SentreeError, match=message):
        read(values, names)


def test_the_reading_and_the_rows_left_out_are_told():
    said = []
    read(["pos", "negative", "", "pos"], notify=said.append)
    assert "negative (1), pos = positive (2)" in said[0] and "position 2: left out" in said[1]


def test_with_two_classes_neutral_is_no_choice():
    assert read([0, 1]).project(np.array([[0.05, 0.05, 0.6, 0.2, 0.1]]))[0] == pytest.approx([0.25, 0.75])
