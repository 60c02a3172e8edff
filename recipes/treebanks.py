"""MASC and MCTB, rewritten in the conventions of the tagged SST so that one parser can learn from all three."""

import re
from pathlib import Path

from sentree.core.files import read_lines
from sentree.trees.brackets import parse_brackets
from sentree.trees.tree import Tree, fold

TEST_GENRE, DEV_GENRE = "mctb/forum", "masc/blog"  # The parser never trains on these.
_DROPPED = {"CODE", "SU", "EDITED", "REF", "EQUA"}
_RENAMED = {
    "HYPH": ":",
    "NFP": "SYM",
    "ADD": "NN",
    "AFX": "JJ",
    "GW": "NN",
    "XX": "FW",
    "XXX": "FW",
    "PRO$": "PRP$",
}
_RENAMED |= {
    "HVS": "VBZ",
    "BES": "VBZ",
    "'": "''",
    "-LSB-": "-LRB-",
    "-RSB-": "-RRB-",
    "RS": "SYM",
    "D": "DT",
}


def training_genres(data: Path) -> list[Path]:
    paths = sorted(data.glob("treebanks/*/*.txt"))
    return [path for path in paths if f"{path.parent.name}/{path.stem}" not in (TEST_GENRE, DEV_GENRE)]


def read_genre(path: Path) -> list[Tree]:
    """The genre's trees, still n-ary."""
    cleaned = [_without_markup(tree) for tree in parse_brackets(read_lines(path), str(path))]
    return [_restyled(tree) for tree in cleaned if tree is not None]


def _without_markup(tree: Tree) -> Tree | None:
    def keep(node: Tree, children: list[Tree | None]) -> Tree | None:
        kept = tuple(child for child in children if child is not None)
        if node.tag in _DROPPED or not (kept or node.word):
            return None
        return Tree(None, node.tag, node.word, kept)

    return fold(tree, keep)


def _restyled(tree: Tree) -> Tree:
    """Join hyphenated words, flatten the inner noun phrases that SST lacks, and use SST's tags."""
    quotes = 0

    def restyle(node: Tree, children: list[Tree]) -> Tree:
        nonlocal quotes
        if node.word is not None:
            tag = "TO" if node.word.lower() == "to" else node.tag
            if node.word in ('"', "“", "”", "``", "''") or tag == '"':
                quotes += 1
                tag = "``" if quotes % 2 and node.word not in ("”", "''") else "''"
            return Tree(None, tag, node.word)
        children = _join_hyphens(children, node.tag)
        flat = [part for child in children for part in (child.children if child.tag == "NML" else [child])]
        if (
            len(flat) == 1
            and flat[0].word is not None
            and node.tag in ("NML", "ADJP")
            and "-" in flat[0].word
        ):
            return flat[0]
        return Tree(None, node.tag, None, tuple(flat))

    def rename(node: Tree, children: list[Tree]) -> Tree:
        tag = "NP" if node.tag == "NML" else _RENAMED.get(node.tag or "", node.tag)
        return Tree(None, tag, node.word, tuple(children))

    return fold(fold(tree, restyle), rename)


def _join_hyphens(children: list[Tree], parent: str | None) -> list[Tree]:
    joined: list[Tree] = []
    for child in children:
        joined.append(child)
        if len(joined) >= 3 and joined[-2].tag == "HYPH" and joined[-2].word == "-":
            before, after = joined[-3].words(), child.words()
            if len(before) == len(after) == 1 and re.fullmatch(r"[\w-]+", before[0] + after[0]):
                noun = parent in ("NP", "VP") and child.word is not None
                joined[-3:] = [Tree(None, child.tag if noun else "JJ", f"{before[0]}-{after[0]}")]
    return joined
