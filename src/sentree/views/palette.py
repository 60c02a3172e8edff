"""How each class looks. Orange and blue stay apart in every kind of colour blindness.

Colour never stands alone: each class has a mark too.
"""

from typing import NamedTuple


class Look(NamedTuple):
    mark: str
    fill: str  # Behind `ink`.
    ink: str
    line: str  # For strokes and bars on white.
    text: str  # For words on white.
    terminal: str  # A Rich style that shows on dark and light terminals.


LOOKS = {
    "very negative": Look("−−", "#b93f0b", "#ffffff", "#b93f0b", "#a3360a", "bold color(202)"),
    "negative": Look("−", "#fcd3ae", "#6b2504", "#ee9548", "#b4500c", "color(172)"),
    "neutral": Look("", "#f1f3f5", "#4d5763", "#c5cbd3", "#1f2730", ""),
    "positive": Look("+", "#c2e0f7", "#0b3a66", "#5ba7e0", "#1a6db5", "color(74)"),
    "very positive": Look("++", "#145ca8", "#ffffff", "#145ca8", "#114f91", "bold color(33)"),
}
INK, MUTED, BORDER, PAPER = "#1f2730", "#5f6975", "#e1e5ea", "#ffffff"
FONT = "Inter, system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"


def signed(score: float) -> str:
    """A score as +0.52, and never as -0.00."""
    return f"{round(score, 2) + 0.0:+.2f}"
