"""Both cells, one node at a time. Equation numbers are those of Qian et al. (2015)."""

import numpy as np

from tests.twins.maths import logistic


class Twin:
    """A model's weights in float64, by name; "words" is the table of word vectors."""

    def __init__(self, model):
        self.model, self.settings = model, model.cell.settings
        named = {"words": model.table, **model.cell.weights._asdict()}
        self.weights = {name: array.astype(np.float64) for name, array in named.items()}

    def run(self, trees, pins=None):
        """Every node's state and logits, in post-order. `pins` maps a node's number to the state it takes."""
        states = []
        compose = self._gated if self.settings.gated else self._paper

        def visit(node):
            children = [visit(child) for child in node.children]
            if self.settings.gated and children and node.children[1].word == ".":
                state, tag = children[0]  # A full stop is passed over.
            else:
                state, tag = compose(node, children), node.tag
            state = (pins or {}).get(len(states), state)
            states.append(state)
            return state, tag

        for tree in trees:
            visit(tree)
        classifier, bias = self.weights["classifier"].T, self.weights["classifier_bias"][0]
        logits = [classifier @ state[: classifier.shape[1]] + bias for state in states]  # Equations 4 and 8
        return np.array(states), np.array(logits)

    def _paper(self, node, children):
        """The state [v; e]."""
        w = self.weights
        if not children:
            return np.concatenate([self._vector(node.word), self._embedding(node.tag)])
        x = np.concatenate([children[0][0], children[1][0]])
        function = _place(node.tag, self.model.tags.guided)
        g = w["matrices"][function].T @ x + w["biases"][function]  # Equations 2, 5 and 6
        if self.settings.tensor:
            g += [x @ w["tensor"][:, k, :] @ x for k in range(self.settings.dim)]  # Equations 3 and 7
        v = np.tanh(g)  # Equation 1
        return np.concatenate([v / np.linalg.norm(v), self._embedding(node.tag)])  # Section 5.1

    def _gated(self, node, children):
        """The state [h; c]."""
        w = self.weights
        if not children:
            output, c = np.split(w["from_word"].T @ self._vector(node.word) + w["word_bias"][0], 2)
        else:
            (left, left_tag), (right, right_tag) = children
            (h_left, c_left), (h_right, c_right) = np.split(left, 2), np.split(right, 2)
            tags = np.concatenate([self._embedding(tag) for tag in (node.tag, left_tag, right_tag)])
            gates = w["from_children"].T @ np.concatenate([h_left, h_right]) + w["gate_bias"][0]
            gates += np.vstack(list(w["from_tags"])).T @ tags
            admit, keep_left, keep_right, output, update = np.split(gates, 5)
            c = logistic(admit) * np.tanh(update)
            c += logistic(keep_left) * c_left + logistic(keep_right) * c_right
        return np.concatenate([logistic(output) * np.tanh(c), c])

    def _vector(self, word):
        return self.weights["words"][self.model.vocabulary.words.index(word)]

    def _embedding(self, tag):
        return self.weights["tags"][_place(tag, self.model.tags.embedded)]


def _place(tag, chosen):
    """Chosen tags count from 1, and all others share 0."""
    tag = (tag or "").removeprefix("@")
    return chosen.index(tag) + 1 if tag in chosen else 0
