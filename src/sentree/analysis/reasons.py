"""Choose the few short phrases that carry a document's opinion."""

from sentree.analysis.outline import Outline

MOST = 5
SHORT = 5  # Words that a reason may have at no cost.
WEAKEST = 0.2


def find_reasons(outline: Outline, document_score: float) -> list[int]:
    """Nodes that do not overlap, strongest first."""
    strong = [node for node, score in enumerate(outline.score) if abs(score) >= WEAKEST]
    candidates = {_with_context(outline, node) for node in strong}
    chosen: list[int] = []
    for node in sorted(candidates, key=lambda node: (-_merit(outline, node), node)):
        if len(chosen) == MOST:
            break
        clear = all(
            outline.end[node] <= outline.first[o] or outline.end[o] <= outline.first[node] for o in chosen
        )
        if clear and abs(outline.score[node]) >= WEAKEST:
            chosen.append(node)
    return sorted(chosen, key=lambda node: -abs(outline.score[node]))


def _with_context(outline: Outline, node: int) -> int:
    return outline.with_negation(node)


def _merit(outline: Outline, node: int) -> float:
    size = outline.size(node)
    return abs(outline.score[node]) + 0.04 * min(size, SHORT) - 0.15 * max(0, size - SHORT)
