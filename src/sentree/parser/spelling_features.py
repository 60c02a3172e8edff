"""What a token looks like. Only the part of speech that is shown depends on this, never a bracket or a score."""

import re
import zlib
from functools import lru_cache

BUCKETS = 1 << 14
N_FEATURES = 7
_CAPITALS, _LETTERS, _DIGITS = re.compile(r"[A-Z]{2,}"), re.compile(r"[a-z]+"), re.compile(r"\d+")


@lru_cache(maxsize=1 << 16)
def spelling_features(token: str) -> tuple[int, ...]:
    """Hashed rows: its shape inside a sentence, at the start, as the word before and as the word after;
    then its last letter, its last three, and the whole token."""
    if token.isalpha() and token.islower():
        shape = "a"
    else:
        shape = _DIGITS.sub("0", _CAPITALS.sub("AA", re.sub("[A-Z]", "A", _LETTERS.sub("a", token[:30]))))[:6]
    word = token.lower()
    own = (f"{shape[:1]} {word[-1:]}", f"end {word[-3:]}", token)
    return (*_shape_rows(shape), *map(_row, own))


@lru_cache(maxsize=1 << 10)
def _shape_rows(shape: str) -> tuple[int, ...]:
    return tuple(_row(f"{place} {shape}") for place in ("inside", "first", "before", "after"))


def _row(feature: str) -> int:
    return zlib.crc32(feature.encode(errors="replace")) % BUCKETS
