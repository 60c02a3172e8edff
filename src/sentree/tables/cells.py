"""What single cells and column names hold."""

import base64
import datetime
import json
import re
from collections.abc import Iterable
from typing import Any, Literal

_NUMBER = re.compile(
    r"[-+−(]?[$€£¥]?\s?[-+−]?[.,]?\d[\d.,'’ \xa0\u202f]*(?:[eE][-+]?\d+)?\s?[%$€£¥]?[-)]?",
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?:[a-z]+,? )?(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d\d?[- ]{_MONTH}[- ,]+\d\d|{_MONTH} \d\d?,? \d\d)"
    r"[\d\s:.,+/TZ-]*(?:[a-z]{2,4})?",
    re.IGNORECASE,
)

TEXT_WORDS = frozenset(
    """text texts review reviews comment comments feedback body content message tweet tweets sentence
    sentences verbatim opinion remarks complaint narrative utterance""".split()  # noqa: SIM905
)
_HEADER_WORDS = TEXT_WORDS | frozenset(
    """id name date time timestamp rating stars score label sentiment title subject summary author user
    customer product category type status country city email url description response answer reply notes
    question source key index""".split()  # noqa: SIM905
)


def as_text(cell: Any) -> str:
    """A cell of any type as CSV would hold it. A missing value is the empty string."""
    if isinstance(cell, str):
        return cell
    if cell is None or (isinstance(cell, float) and cell != cell):
        return ""
    if isinstance(cell, list | tuple | dict):
        return json.dumps(cell, ensure_ascii=False, default=as_text)
    if isinstance(cell, bytes):
        try:
            return cell.decode()
        except UnicodeDecodeError:
            return base64.b64encode(cell).decode()
    return str(cell)


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def kind_of(cell: Any) -> Literal["blank", "number", "date", "text"]:
    if is_blank(cell):
        return "blank"
    if isinstance(cell, datetime.date | datetime.time):
        return "date"
    text = as_text(cell).strip()
    if len(text) > 40:
        return "text"
    return "date" if _DATE.fullmatch(text) else "number" if _NUMBER.fullmatch(text) else "text"


def name_words(name: str) -> list[str]:
    """The words of a column's name, however it is spelled: reviewText, review_text, Review Text."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_usual_name(cell: Any) -> bool:
    """Whether a cell reads like the name of a column, such as "id" or "Review text"."""
    text = as_text(cell).strip()
    if len(text) > 40 or text.endswith((".", "!")):
        return False
    words = name_words(text)
    known = sum(word in _HEADER_WORDS for word in words)
    # "Great product" ends in a known word too, so a name with spaces needs more evidence.
    return known > 0 and (" " not in text or known == len(words) or words[-1] in ("id", "text"))


def unique_names(names: Iterable[str], *, taken: Iterable[str] = ()) -> list[str]:
    """The names with _2, _3... added to repeats and to those `taken`, and blank ones numbered."""
    wanted = [name or f"column_{position}" for position, name in enumerate(names, 1)]
    used, reserved = set(taken), set(wanted)
    unique = []
    for name in wanted:
        candidate, count = name, 1
        while candidate in used or (count > 1 and candidate in reserved):
            count += 1
            candidate = f"{name}_{count}"
        used.add(candidate)
        unique.append(candidate)
    return unique
