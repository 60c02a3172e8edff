"""What a token looks like. Only the part of speech that is shown depends on this, never a bracket or a score."""

import re
import zlib
from functools import lru_cache

BUCKETS = 4096


@lru_cache(maxsize=1 << 16)
def spelling_features(token: str) -> tuple[int, int, int, int]:
    """Hashed rows for the token's shape inside a sentence, its shape at the start, and its last letters."""
    shape = re.sub(r"[a-z]+", "a", token[:30])
    shape = re.sub(r"\d+", "0", re.sub(r"[A-Z]{2,}", "AA", re.sub(r"[A-Z]", "A", shape)))[:6]
    word = token.lower()
    features = (f"shape {shape}", f"first {shape}", f"{shape[:1]} {word[-1:]}", f"end {word[-3:]}")
    a, b, c, d = (zlib.crc32(feature.encode(errors="replace")) % BUCKETS for feature in features)
    return a, b, c, d
