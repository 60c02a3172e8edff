import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentree import SentreeError, Tree, read_trees, write_trees
from sentree.trees.brackets import parse_brackets
from sentree.trees.forest import Forest
from tests.twins.samples import random_trees

TREAT = "(3 (2 A) (3 treat))"


@pytest.fixture
def read(tmp_path):
    def trees_as_text(content):
        (tmp_path / "trees.txt").write_bytes(content.encode() if isinstance(content, str) else content)
        return [str(tree) for tree in read_trees(tmp_path / "trees.txt")]

    return trees_as_text


def test_labels_tags_and_words_are_read():
    [tree] = parse_brackets(["(3:NP (2:DT A) (-1 treat))"])
    assert tree == Tree(3, "NP", None, (Tree(2, "DT", "A"), Tree(None, None, "treat")))


@pytest.mark.parametrize(
    "text",
    [
        TREAT,
        "(4 wow)",
        "(3:NP (2:DT A) (3:NN treat))",
        "(NP (CD 3) (NNS treats))",
        "(2:X (2:: ;) (2:-LRB- -LRB-))",
        "(X (: ;) (PRP$ its))",
        "(3:NP (-1:DT A) (-1 treat))",
        "(2 (2 8\xa01\\/2) (2 café))",
    ],
)
def test_a_binary_tree_is_written_as_it_was_read(read, text):
    assert read(text) == [text]


@pytest.mark.parametrize(
    "content",
    [
        f"{TREAT}\n\n{TREAT}\n",
        f"{TREAT}{TREAT}",
        f"{TREAT}\r\n{TREAT}\r\n",
        f"{TREAT}\r{TREAT}",
        f"\ufeff{TREAT}\n\ufeff{TREAT}\n",
        "(3\n\t(2 A)\n\t(3\n treat\n))\n" * 2,
        "( 3 ( 2 A ) ( 3 treat ) )" * 2,
        f"{TREAT}\r\n{TREAT}".encode("utf-16"),
        gzip.compress(f"\ufeff{TREAT}\r\n{TREAT}".encode(), mtime=0),
    ],
    ids=["blank", "one line", "crlf", "cr", "bom", "spread", "spaced", "utf-16", "gzip"],
)
def test_layout_and_encoding_do_not_matter(read, content):
    assert read(content) == [TREAT] * 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("( (S (NP-SBJ-1 (PRP It)) (VP (VBZ works) (NP (-NONE- *T*-1)))) )", "(S (PRP It) (VBZ works))"),
        ("(ROOT (S (VP (VB Buy) (NP (PRP it)))))", "(S (VB Buy) (PRP it))"),
        ("(NP (DT a) (JJ big) (JJ red) (NN bus))", "(NP (DT a) (@NP (JJ big) (@NP (JJ red) (NN bus))))"),
        ("(VP (VB put) (PRP it) (RP down))", "(VP (@VP (VB put) (PRP it)) (RP down))"),
        ("(S (PRP I) (VP (VBD won)) (. .))", "(S (PRP I) (@S (VBD won) (. .)))"),
        ("(NP (NN cats) (CC and) (NN dogs))", "(NP (@NP (NN cats) (CC and)) (NN dogs))"),
        ("(4 (3 (2 nice)))", "(4 nice)"),
        ("(-1 (3 nice))", "(3 nice)"),
        ("(1 (2 a) (2 b) (2 c))", "(1 (-1 (2 a) (2 b)) (2 c))"),
        ("( (3 (2 A) (3 treat)) (2 .))", f"(-1 {TREAT} (2 .))"),
        ("(3 ( A) ( treat))", "(3 (-1 A) (-1 treat))"),
    ],
)
def test_other_shapes_are_made_binary(read, text, expected):
    assert read(text) == [expected]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("(3 (2 A) (3 treat)", "never closed"),
        (f"(3 (2 A) (3 treat)\n{TREAT}", "never closed"),
        (f"{TREAT})", "closes nothing"),
        ("A treat", "outside any tree"),
        ("(3 (2 A) treat)", "needs brackets of its own"),
        ("(3 A treat)", "holds the words"),
        ("(3 (2 A) (2))", "is empty"),
        ("()", "is empty"),
        ("(5 treat)", "bad label '5'; labels run from 0 to 4"),
        ("(-2 treat)", "bad label '-2'"),
        ("(2.5 treat)", "bad label '2.5'"),
        (f"({'9' * 5000} treat)", "bad label '999"),
        ("(Raining (2 all) (2 day))", "bad label 'Raining'"),
        ("(8 (7 neatly) (5 solved))", "bad label '8'; labels run from 0 to 4"),
    ],
    ids=lambda value: value[:20],
)
def test_an_error_names_the_file_the_line_and_the_cause(read, bad, cause):
    with pytest.raises(SentreeError, match=rf"trees\.txt, line 2: .*{cause}") as caught:
        read(f"{TREAT}\n{bad}\n")
    assert "\n" not in str(caught.value) and len(str(caught.value)) < 300


def test_an_empty_file_and_a_missing_one_are_refused(read, tmp_path):
    with pytest.raises(SentreeError, match="holds no trees"):
        read("\n")
    with pytest.raises(SentreeError, match=r"absent\.txt: cannot read"):
        read_trees(tmp_path / "absent.txt")


@given(
    st.lists(st.sampled_from([*"((())) \n:-", "(2 a)", "(NN b)", "(3", "(NP", "-1", "(-NONE- *)"])).map(
        "".join
    )
)
def test_any_text_is_read_or_refused(text):
    try:
        trees = list(parse_brackets(text.splitlines()))
    except SentreeError as error:
        assert ", line " in str(error)
    else:
        assert [tree.words() for tree in Forest.from_trees(trees).to_trees()] == [
            tree.words() for tree in trees
        ]


@pytest.mark.parametrize("name", ["trees.txt", "trees.txt.gz"])
def test_written_trees_are_read_back(tmp_path, name):
    trees = random_trees([1, 2, 5, 17] * 20)
    write_trees(trees, tmp_path / name)
    assert read_trees(tmp_path / name) == trees
    assert (tmp_path / name).read_bytes().startswith(b"(") != name.endswith(".gz")


def test_brackets_and_spaces_in_words_are_escaped():
    [tree] = parse_brackets([str(Tree(2, None, None, (Tree(2, None, ":)"), Tree(2, None, "New York"))))])
    assert tree.words() == [":-RRB-", "New\xa0York"]


@pytest.mark.parametrize("not_trees", [TREAT, [TREAT], None, Tree(2, None, "a")])
def test_only_trees_are_written(tmp_path, not_trees):
    with pytest.raises(SentreeError, match="trees"):
        write_trees(not_trees, tmp_path / "trees.txt")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("split", "counts"),
    [("train", (8544, 318_582, 6920)), ("dev", (1101, 41_447, 872)), ("test", (2210, 82_600, 1821))],
)
def test_the_treebanks_counts(data, split, counts):
    forest = Forest.from_trees(read_trees(data / f"sst/trees/{split}.txt"))
    assert (len(forest), len(forest.label), (forest.label[forest.roots] != 2).sum()) == counts


@pytest.mark.parametrize("folder", ["trees", "tagged"])
def test_the_treebank_is_written_back_byte_for_byte(data, tmp_path, folder):
    write_trees(read_trees(data / f"sst/{folder}/dev.txt"), tmp_path / "dev.txt")
    assert (tmp_path / "dev.txt").read_bytes() == (data / f"sst/{folder}/dev.txt").read_bytes()
