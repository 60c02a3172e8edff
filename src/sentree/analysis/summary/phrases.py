"""What is most often praised and complained of.

Each reason is widened until it names something ("great" becomes "the sound is great"). Phrases that take the
same side and share their most telling word make a theme.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from sentree.analysis.document import Document
from sentree.analysis.outline import Outline
from sentree.analysis.summary.ledger import Ledger, Quote, pick_quotes, prune
from sentree.analysis.summary.words import EMPTY_WORDS, GENERAL_WORDS, is_word, stem

FEWEST_ROWS = 2
_WIDEST = 10
_LONGEST = 16
_CLEAR = 0.2
_LOADED = 0.5  # A word this strong by itself is the opinion, and not what the opinion is of.
_CLAUSES = frozenset({"S", "SINV", "SQ", "SBARQ", "FRAG"})
_JOINTS = frozenset({"CC", ",", ":"})
_LOOSE_START = frozenset({"CC", "DT", "PRP", "PRP$", "WDT", "IN", "TO", "UH", "EX"})
_LOOSE_END = frozenset({"CC", "DT", "PRP$", "WDT"})
_COPULAS = frozenset({"is", "are", "was", "were", "am", "'s", "'m", "'re", "'ve", "be", "been"})
_NEGATIONS = frozenset({"no", "not", "n't", "never", "neither", "without"})

# How well a word names a theme, best first. The ledger holds it as the character before each word.
_THING, _QUALITY, _GENERAL = "012"


@dataclass(frozen=True)
class Theme:
    key: str
    """Its name in the ledger."""
    word: str
    rows: int
    wordings: list[tuple[str, int]]
    """The most usual phrases, each with its number of rows."""
    quotes: list[Quote]


class Phrases:
    """Is shown every document; then `group` gives each phrase its theme."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._anywhere: Counter[str] = Counter()
        self._in_phrases: dict[int, Counter[str]] = {-1: Counter(), 1: Counter()}
        self._names: dict[tuple[int, str], str] = {}

    def add(self, row: int, document: Document) -> None:
        outline = document._outlined()
        self._anywhere.update(outline.words)
        prune(self._anywhere)
        places = document._nodes.table
        for node in _opinions(document):
            first, end = _trimmed(outline, node)
            words = [kind + outline.words[at] for at in range(first, end) if (kind := _kind(outline, at))]
            if not words or end - first > _LONGEST:
                continue
            score = outline.score[node]
            side = 1 if score > 0 else -1
            self._in_phrases[side].update({word[1:] for word in words})
            prune(self._in_phrases[side])
            start = int(places[outline.node_of_word[first], 0])
            stop = int(places[outline.node_of_word[end - 1], 1])
            # A phrase is a better example when the whole text agrees with it.
            strength = abs(score) + side * document.score
            self._ledger.execute(
                "INSERT INTO phrases VALUES (?, ?, ?, ?, ?, ?, ?, NULL)",
                (row, side, strength, start, stop, _wording(outline.words[first:end]), " ".join(words)),
            )

    def group(self) -> None:
        # Half of all words occur once, and stemming is slow.
        anywhere = _by_stem({word: count for word, count in self._anywhere.items() if count > 1})
        weights = {}
        for side, counts in self._in_phrases.items():
            # A telling word is frequent in this side's phrases, and not as frequent everywhere else.
            weights[side] = {
                root: count * count / max(count, anywhere[root])
                for root, count in _by_stem(counts).items()
                if count >= FEWEST_ROWS
            }
            self._names |= {(side, stem(word)): word for word, _ in reversed(counts.most_common())}

        @lru_cache(maxsize=1 << 14)
        def theme_of(side: int, words: str) -> str | None:
            known = [(word[0], root) for word in words.split() if (root := stem(word[1:])) in weights[side]]
            if not known:
                return None
            kind, root = min(known, key=lambda pair: (pair[0], -weights[side][pair[1]]))
            return "*" + root if kind == _GENERAL else root

        self._ledger.create_function("theme_of", 2, theme_of)
        self._ledger.execute("UPDATE phrases SET theme = theme_of(side, words)")
        self._ledger.execute("CREATE INDEX by_theme ON phrases (side, theme, row)")

    def commonest(self, side: int, limit: int, *, general: bool = False) -> list[Theme]:
        """The themes in the most rows. `general` ones, such as "love it", name nothing in particular."""
        keys = self._ledger.execute(
            """SELECT theme FROM phrases WHERE side = ? AND (theme LIKE '*%') = ? GROUP BY theme
            HAVING count(DISTINCT row) >= ? ORDER BY count(DISTINCT row) DESC, theme LIMIT ?""",
            (side, general, FEWEST_ROWS, limit),
        )
        return [self.theme(side, key) for (key,) in keys.fetchall()]

    def name(self, side: int, key: str) -> str:
        return self._names[side, key.removeprefix("*")]

    def theme(self, side: int, key: str) -> Theme:
        def select(columns: str, rest: str = "") -> list:
            query = f"SELECT {columns} FROM phrases WHERE side = ? AND theme = ? {rest}"
            return self._ledger.execute(query, (side, key)).fetchall()

        wordings = select(
            "wording, count(DISTINCT row) AS rows",
            "GROUP BY wording ORDER BY rows DESC, instr(wording, ' ') = 0, max(strength) DESC LIMIT 4",
        )
        examples = select(
            "row, start, stop, max(strength) AS best", "GROUP BY wording ORDER BY best DESC LIMIT 12"
        )
        quotes = pick_quotes(self._ledger, examples, side, 5)
        return Theme(key, self.name(side, key), select("count(DISTINCT row)")[0][0], wordings, quotes)


def _opinions(document: Document) -> Iterator[int]:
    """The document's reasons, widened, less those that their own clause overturns."""
    outline = document._outlined()
    for node in {_widened(outline, reason._at) for reason in document.reasons()}:
        clause = node
        while outline.tag[clause] not in _CLAUSES and outline.parent[clause] >= 0:
            clause = outline.parent[clause]
        score = outline.score[node]
        if abs(score) >= _CLEAR and score * outline.score[clause] > 0:
            yield node


def _widened(outline: Outline, node: int) -> int:
    while (
        (parent := outline.parent[node]) >= 0
        and outline.tag[node] not in _CLAUSES
        and outline.size(parent) <= _WIDEST
        and not (outline.size(node) > 1 and _names_something(outline, node))
        and not _is_joined(outline, node)
    ):
        node = parent
    return outline.with_negation(node)


def _names_something(outline: Outline, node: int) -> bool:
    return any(_kind(outline, at) == _THING for at in range(outline.first[node], outline.end[node]))


def _is_joined(outline: Outline, node: int) -> bool:
    """Whether a conjunction or comma parts the node from its sibling, which is then about something else."""
    sibling = outline.sibling(node)
    nearest = outline.first[sibling] if sibling > node else outline.end[sibling] - 1
    return _tag(outline, nearest) in _JOINTS and outline.tag[outline.parent[node]].lstrip("@") != "ADJP"


def _trimmed(outline: Outline, node: int) -> tuple[int, int]:
    """The node's words, less those at its edges that only tie it to the sentence."""

    def is_loose(at: int, tags: frozenset[str]) -> bool:
        word = outline.words[at]
        return word not in _NEGATIONS and (_tag(outline, at) in tags or not any(map(str.isalnum, word)))

    first, end = outline.first[node], outline.end[node]
    while end - first > 1 and is_loose(end - 1, _LOOSE_END):
        end -= 1
    while end - first > 1 and (
        is_loose(first, _LOOSE_START)
        or (outline.words[first] in _COPULAS and outline.words[first + 1] != "n't")
    ):
        if outline.words[first] in GENERAL_WORDS:  # "like" is often tagged as a preposition.
            break
        first += 1
    return first, end


def _tag(outline: Outline, word: int) -> str:
    return outline.tag[outline.node_of_word[word]]


def _kind(outline: Outline, at: int) -> str | None:
    node = outline.node_of_word[at]
    return _kind_of(outline.words[at], outline.tag[node][:2], abs(outline.score[node]) >= _LOADED)


@lru_cache(maxsize=1 << 15)
def _kind_of(word: str, tag: str, loaded: bool) -> str | None:
    if word in GENERAL_WORDS:
        return _GENERAL
    if word in EMPTY_WORDS or tag not in ("NN", "VB", "JJ") or not is_word(word):
        return None
    return _QUALITY if loaded or tag == "JJ" else _THING


def _wording(words: list[str]) -> str:
    """One spelling for "Doesn’t work" and "does not work"."""
    text = " ".join(word[:30] for word in words) + " "
    for spelled, plain in (
        ("ca n't", "cannot"),
        ("can not", "cannot"),
        ("wo n't", "will not"),
        ("n't", "not"),
    ):
        text = f" {text}".replace(f" {spelled} ", f" {plain} ")[1:]
    return text.replace(" '", "'").replace(" ,", ",").strip()


def _by_stem(counts: Mapping[str, int]) -> Counter[str]:
    stems: Counter[str] = Counter()
    for word, count in counts.items():
        if is_word(word):
            stems[stem(word)] += count
    return stems
