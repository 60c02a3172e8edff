import gzip

import numpy as np
import pytest

from sentree import SentreeError
from sentree.training import vector_files
from sentree.training.vector_files import read_vectors, write_vectors
from sentree.training.word_vectors import narrowed

WORDS = ["good", "café", "1990", "a\xa0b"]
TABLE = np.array([[0.5, -1, 2], [1e-3, 0, 3], [4, 5, 6], [7, 8, 9]], np.float32)
GLOVE = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(WORDS, TABLE, strict=True))
RECORDS = [word.encode() + b" " + row.tobytes() for word, row in zip(WORDS, TABLE, strict=True)]
FORMS = {
    "glove": GLOVE.encode(),
    "word2vec": ("4 3\n" + GLOVE.replace("\n", " \n")).encode(),
    "windows": ("4 3\n" + GLOVE + "\n").replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": ("4 3\n" + GLOVE).encode("utf-16"),
    "tabs": GLOVE.replace(" ", "\t").encode(),
    "binary": b"4 3\n" + b"\n".join(RECORDS) + b"\n",
    "binary without line ends": b"4 3\n" + b"".join(RECORDS),
}


@pytest.fixture
def read(tmp_path):
    def read(content, *wanted):
        (tmp_path / "v").write_bytes(content)
        return read_vectors(tmp_path / "v", wanted)

    return read


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_same_vectors(read, form, pack):
    vocabulary, table = read(pack(FORMS[form]))
    assert np.array_equal(vocabulary.vectors(table, WORDS), TABLE)


def test_odd_words_of_real_files_are_read(read):
    vocabulary, table = read(b"the 1 2\nat name@domain 3 4\ncaf\xc3 5 6\nThe 7 8\n")
    assert table[vocabulary.index["at name@domain"]].tolist() == [3, 4]
    assert table[vocabulary.index["the"]].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no word vectors"),
        (b"Just some text.\n", "line 1: these are not word vectors"),
        (b"a 1 2\nb 1\n", "line 2: expected 2 numbers, not 1"),
        (b"a 1 2\nb 1 2 3\n", "line 2: expected 2 numbers, not 3"),
        (b"a 1 2\nb 1 x\n", "line 2: a value is not a number"),
        (b"a 1 2\nb 1 nan\n", "line 2: the vector of 'b' is not finite"),
        (b"a 1 2\nb 1 1e50\n", "not finite"),
        (b"3 2\na 1 2\n", "promises 3 words, but it holds 1"),
        (FORMS["binary"][:-5], "promises 4 words, but it holds 3"),
        (gzip.compress(FORMS["glove"])[:-9], "cut short"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(read, content, message):
    with pytest.raises(SentreeError, match=message):
        read(content)


def test_a_huge_file_gives_its_first_words_and_those_wanted(read, monkeypatch):
    monkeypatch.setattr(vector_files, "MOST_WORDS", 1)
    assert read(FORMS["binary"], "1990").vocabulary.words == ["<unk>", "good", "1990"]


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.txt.gz", "v.bin.gz"])
def test_written_files_are_read_by_us_and_by_gensim(tmp_path, name):
    write_vectors(WORDS, TABLE, tmp_path / name)
    assert np.allclose(read_vectors(tmp_path / name).table[1:], TABLE)
    theirs = pytest.importorskip("gensim.models").KeyedVectors
    assert np.allclose(theirs.load_word2vec_format(tmp_path / name, binary="bin" in name)[WORDS], TABLE)


def test_narrowing_keeps_the_axis_along_which_words_differ(read):
    table = narrowed(read(b"a 1 -5 1\nb 1 5 1.1\nc 1 0 1\n"), 1).table
    assert np.abs(table[:, 0]) == pytest.approx([0, 5, 5, 0], abs=0.01)
