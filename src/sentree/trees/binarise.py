"""Make any tree binary, in the way that the Stanford Sentiment Treebank was."""

from collections.abc import Sequence

from sentree.trees.tree import Tree, fold

WRAPPER_TAGS = (None, "ROOT", "TOP")
_PUNCTUATION = frozenset({".", ",", ":", "``", "''", "-LRB-", "-RRB-"})

# Head rules after Collins (1999). A rule is a direction ("<" searches from the right) and groups of tags;
# the first group that any child matches gives the head.
_NOUN_RULE = "< NN|NNP|NNPS|NNS|NX|POS|JJR >NP|PRP $|ADJP|PRN CD JJ|JJS|RB|QP|DT"
_HEAD_RULES = {
    "ADJP": "> $ <NNS|NN|QP|JJ|VBN|VBG ADJP <JJR|JJS|DT|RB|RBR|CD|IN|VBD ADVP NP",
    "ADVP": "> ADVP|IN <RB|RBR|RBS|JJ|JJR|JJS <RP|DT|NN|CD|NP|VBN|NNP|CC|FW|NNS|ADJP",
    "CONJP": "< CC RB IN",
    "FRAG": "<",
    "NP": _NOUN_RULE,
    "NX": _NOUN_RULE,
    "PP": "< IN|TO|VBG|VBN|RP|FW|JJ PP",
    "PRN": "> VP NP PP SQ S SINV SBAR ADJP ADVP INTJ WHNP NAC VBP JJ NN NNP",
    "PRT": "< RP",
    "QP": "> $ IN NNS NN JJ CD PDT DT RB QP JJR JJS",
    "S": "> TO VP S FRAG SBAR ADJP UCP NP",
    "SBAR": "> WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG",
    "SBARQ": "> SQ S SINV SBARQ FRAG SBAR",
    "SINV": "> VBZ VBD VBP VB MD VBN VP S SINV ADJP NP",
    "SQ": "> VBZ VBD VBP VB MD VP SQ",
    "UCP": "<",
    "VP": "> TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS JJ NP NNP",
    "WHADJP": "> WRB WHADVP RB JJ ADJP JJR",
    "WHADVP": "< WRB WHADVP",
    "WHNP": "> WDT WP WP$ WHADJP WHPP WHNP",
    "WHPP": "< IN TO FW",
}


def binarise(tree: Tree) -> Tree:
    """Return `tree` with two children under every phrase.

    A chain of single children becomes one node with the top label and the top tag (a word keeps its part of
    speech). A wider node's head takes its right siblings, then its left ones, through unlabelled `@` nodes.
    """
    return fold(tree, _binarise_node)


def _binarise_node(node: Tree, children: list[Tree]) -> Tree:
    if not children:
        return node
    if len(children) == 1:
        only = children[0]
        label = only.label if node.label is None else node.label
        tag = only.tag if only.word is not None or node.tag in WRAPPER_TAGS else node.tag
        return Tree(label, tag, only.word, only.children)
    if len(children) > 2:
        head = _find_head(node.tag, [child.tag for child in node.children])
        inner_tag = node.tag and "@" + node.tag.removeprefix("@")
        joined = children[head]
        for sibling in children[head + 1 :]:
            joined = Tree(None, inner_tag, None, (joined, sibling))
        for sibling in reversed(children[:head]):
            joined = Tree(None, inner_tag, None, (sibling, joined))
        children = list(joined.children)
    return Tree(node.label, node.tag, None, tuple(children))


def _find_head(parent: str | None, tags: Sequence[str | None]) -> int:
    default, *groups = _HEAD_RULES.get(parent or "", ">").split()
    orders = {">": range(len(tags)), "<": range(len(tags) - 1, -1, -1)}
    for group in groups:
        wanted = group.lstrip("<>").split("|")
        for position in orders.get(group[0], orders[default]):
            if tags[position] in wanted:
                return _first_conjunct(position, tags)
    return _first_conjunct(orders[default][0], tags)


def _first_conjunct(head: int, tags: Sequence[str | None]) -> int:
    """In "A and B", A is the head wherever the rule pointed at B."""
    if head >= 2 and tags[head - 1] in ("CC", "CONJP"):
        return next((at for at in range(head - 2, -1, -1) if tags[at] not in _PUNCTUATION), head)
    return head
