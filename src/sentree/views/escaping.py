"""Make a user's text safe to show, on a terminal or in markup."""

import html
import re

# Controls but for white space; what reorders the text around it; and what XML or UTF-8 cannot hold.
UNSAFE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    r"""The text on one line, with each unsafe character spelled out, as in \x1b."""
    return " ".join(UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text).split())


def markup(text: str) -> str:
    """`visible`, for an element or a quoted attribute of HTML or XML."""
    return html.escape(visible(text))
