"""What a token looks like. Only the part of speech that is shown depends on this, never a bracket or a score."""

import re
from collections.abc import Sequence
from functools import lru_cache
from struct import Struct
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

BUCKETS = 1 << 14
_CAPITALS, _LETTERS, _DIGITS = re.compile(r"[A-Z]{2,}"), re.compile(r"[a-z]+"), re.compile(r"\d+")
_THREE, _FOUR = Struct("3I").pack, Struct("4I").pack


def spelling_features(tokens: Sequence[str]) -> NDArray[np.int32]:
    """[tokens, 7] hashed rows: a token's shape inside a sentence, at the start, as the word before and as the
    word after; then its last letter, its last three, and the whole token."""
    hashes = np.frombuffer(b"".join(map(_hashes, tokens)), np.int32)
    return (hashes & (BUCKETS - 1)).reshape(-1, 7)


@lru_cache(maxsize=1 << 16)
def _hashes(token: str) -> bytes:
    word = token.lower()
    if token.isalpha() and token.islower():
        shape = "a"
    elif token.isascii() and token.isalpha() and token.istitle():
        shape = "Aa"[: len(token)]
    else:
        shape = _DIGITS.sub("0", _CAPITALS.sub("AA", re.sub("[A-Z]", "A", _LETTERS.sub("a", token[:30]))))[:6]
    return _shape_hashes(shape) + _THREE(
        crc32(f"{shape[:1]} {word[-1:]}".encode("utf-8", "replace")),
        crc32(f"end {word[-3:]}".encode("utf-8", "replace")),
        crc32(token.encode("utf-8", "replace")),
    )


@lru_cache(maxsize=1 << 10)
def _shape_hashes(shape: str) -> bytes:
    places = ("inside", "first", "before", "after")
    return _FOUR(*(crc32(f"{place} {shape}".encode("utf-8", "replace")) for place in places))
