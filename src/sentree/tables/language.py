"""Noticing that a table's text is not English."""

import re

_ENGLISH = frozenset(
    """the and is was it i to of this that for with not very but have had are were you my they we be so at
    in on a as no do me good great love would will just all""".split()  # noqa: SIM905
)
# Frequent in other languages of the Latin script, and rare in English.
_OTHER = frozenset(
    """el la los las que de y es muy pero por para con una un del lo se mas más está le les et est très pas
    je une des du au ce qui mais avec der das und ist nicht sehr ich ein eine mit zu auf aber für den auch
    il di che è non molto per sono ma não muito um uma com em da foi het een en van niet ik zeer heel voor
    och är det att inte jag og er ikke på nie się jest bardzo na że ve bir çok bu için yang dan tidak ini
    saya sangat ja ei oli și este foarte không rất và ang ng hai nahi bahut""".split()  # noqa: SIM905
)
_FIRST_TEXTS = 1000
_THEN_EVERY = 25
_MUCH = 0.2


class LanguageCheck:
    """Is shown every text, judges a sample of them, and has a warning if many are not English."""

    def __init__(self) -> None:
        self._seen = 0
        self._judged = 0
        self._foreign = 0

    def add(self, text: str) -> None:
        self._seen += 1
        stands_for = 1 if self._seen <= _FIRST_TEXTS else _THEN_EVERY
        if self._seen % stands_for == 0 and (words := re.findall(r"[^\W\d_]+", text[:300].lower())):
            self._judged += stands_for
            self._foreign += stands_for * _is_foreign(words)

    def warning(self) -> str | None:
        if not self._foreign or self._foreign < _MUCH * self._judged:
            return None
        share = self._foreign / self._judged
        return f"about {share:.0%} of the texts do not look like English; their scores mean little"


def _is_foreign(words: list[str]) -> bool:
    letters = "".join(words)
    if (
        sum("\u0370" <= letter < "\u1d00" or "\u3040" <= letter < "\ud7b0" for letter in letters)
        > len(letters) / 2
    ):
        return True
    other = sum(word in _OTHER or not word.isascii() for word in words)
    return other > sum(word in _ENGLISH for word in words) and other >= min(2, len(words) / 3)
