import pytest

from sentree import SentreeError
from sentree.training.tree_sources import load_trees


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "p.txt").write_text(content, encoding="utf-8-sig")
        notices = []
        trees = load_trees(str(tmp_path / "p.txt"), notices.append, split="train")
        assert all(len(node.children) in (0, 2) for tree in trees for node in tree.walk())
        labelled = [node for tree in trees for node in tree.walk() if node.label is not None]
        return [(node.label, " ".join(node.words())) for node in labelled], notices

    return read


def test_listed_phrases_are_labelled_wherever_they_occur_and_later_lines_win(read):
    labels, notices = read("4 It's good, so good.\n2 good\n3\tGood\n2 's\n\n\n1 A bore\n")
    assert labels == [(4, "It 's good , so good ."), (2, "'s"), (3, "good"), (3, "good"), (1, "A bore")]
    assert not notices


def test_phrases_that_match_no_node_are_reported(read):
    labels, notices = read("3 The old dog likes the park.\n2 dog likes the\n3 the cat\n2 old dog\n")
    assert len(labels) == 2 and len(notices) >= 2
    assert any("line 3: 'the cat' matches no node; it is not in the sentence" in line for line in notices)
    assert any("overlaps another phrase" in line for line in notices)


def test_a_phrase_that_the_parser_splits_is_made_a_node(read):
    labels, notices = read("3 The old dog likes the park.\n1 dog likes the\n")
    assert (1, "dog likes the") in labels
    assert "line 2: 'dog likes the' matches no node; it is made one" in notices[0]


@pytest.mark.parametrize("line", ["3", "7 good", "good"])
def test_a_bad_line_is_named(read, line):
    with pytest.raises(SentreeError, match=r"p\.txt, line 2: expected a label"):
        read(f"3 A good film\n{line}\n")
