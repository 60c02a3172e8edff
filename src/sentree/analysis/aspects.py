"""Find the mentions of a term, and the phrase that holds the opinion of each."""

from sentree.analysis.outline import Outline
from sentree.core.errors import InputError
from sentree.text.segments import check_text
from sentree.text.spelling import normalise
from sentree.text.tokens import tokenize

CLEAR = 0.35


def opinions_of(term: str, outline: Outline) -> list[int]:
    """One node for each mention, in order."""
    return [_opinion(outline, first, end) for first, end in _mentions(term, outline)]


def _opinion(outline: Outline, first: int, end: int) -> int:
    node = outline.covering(outline.node_of_word[first], first, end)
    while abs(outline.score[node]) < CLEAR and outline.parent[node] >= 0:
        node = outline.parent[node]
    return outline.with_negation(node)


def _mentions(term: str, outline: Outline) -> list[tuple[int, int]]:
    """The first word and the end of each mention. Hyphens count as spaces: "battery-life" is "battery life"."""
    wanted = [
        singulars(part) for word in tokenize(check_text(term)).words for part in _parts(normalise(word))
    ]
    if not wanted:
        raise InputError("the term is empty; name a thing, as in about('battery')")
    parts = [(part, at) for at, word in enumerate(outline.words) for part in _parts(word)]
    found: list[tuple[int, int]] = []
    for start in range(len(parts) - len(wanted) + 1):
        if all(forms & singulars(parts[start + at][0]) for at, forms in enumerate(wanted)):
            first, end = parts[start][1], parts[start + len(wanted) - 1][1] + 1
            in_one_sentence = outline.end[outline.covering(outline.node_of_word[first], first, end)] >= end
            if in_one_sentence and not (found and first < found[-1][1]):
                found.append((first, end))
    return found


def _parts(word: str) -> list[str]:
    return [part for part in word.removeprefix("#").split("-") if part] or [word]


def singulars(word: str) -> set[str]:
    """The word, and whatever it may be the simple plural of."""
    forms = {word}
    if word.endswith("s") and not word.endswith("ss") and len(word) > 2:
        forms.add(word[:-1])
        if word.endswith("ies"):
            forms.add(word[:-3] + "y")
        elif word.endswith("ves"):
            forms |= {word[:-3] + "f", word[:-3] + "fe"}
        elif word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
            forms.add(word[:-2])
    return forms
