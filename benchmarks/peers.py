"""The tools that people use today, each behind one function from texts to scores and labels.

scores, labels = load("VADER")(texts)
"""

import tempfile
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sentree.core.extras import require

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_TOKENS_AT_ONCE = 1024


class Verdicts(NamedTuple):
    scores: list[float]  # From -1 to 1.
    labels: list[str]  # "negative", "neutral" or "positive".


Peer = Callable[[Sequence[str]], Verdicts]


def load(name: str, *, threads: int = 1) -> Peer:
    """The peer of this name in `PEERS`, ready to run. The word lists use one thread whatever is asked."""
    return PEERS[name](threads)


def _vader(threads: int) -> Peer:
    analyzer = require("vaderSentiment.vaderSentiment", "benchmarks").SentimentIntensityAnalyzer()
    # Its authors call scores within 0.05 of zero neutral.
    return lambda texts: _verdicts([analyzer.polarity_scores(text)["compound"] for text in texts], 0.05)


def _textblob(threads: int) -> Peer:
    blob = require("textblob", "benchmarks").TextBlob
    # It publishes no neutral band, so only a score of zero is neutral.
    return lambda texts: _verdicts([blob(text).sentiment.polarity for text in texts], 1e-9)


def _distilbert(threads: int) -> Peer:
    torch = require("torch", "benchmarks")
    model = _distilbert_model()

    def logits(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        torch.set_num_threads(threads)
        with torch.inference_mode():
            return model(torch.from_numpy(ids), torch.from_numpy(mask)).logits.numpy()

    return _batched_by_length(logits)


def _distilbert_int8(threads: int) -> Peer:
    """Exported, fused and quantised as ONNX Runtime's guide to transformers advises."""
    torch, runtime = require("torch", "benchmarks"), require("onnxruntime", "benchmarks")
    onnx = require("onnx", "benchmarks")
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    names, model = ["input_ids", "attention_mask"], _distilbert_model(attn_implementation="eager")
    example = torch.tensor([[101, 2204, 102, 0]] * 2)
    options = runtime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        exact, small = str(Path(folder, "float32.onnx")), str(Path(folder, "int8.onnx"))
        torch.onnx.export(
            model,
            (example, (example > 0).long()),
            exact,
            input_names=names,
            dynamic_axes={name: {0: "texts", 1: "tokens"} for name in names},
            dynamo=False,
        )
        fused = optimize_model(exact, "bert", model.config.n_heads, model.config.dim, opt_level=0).model
        fused.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))
        untyped = {"DefaultTensorType": onnx.TensorProto.FLOAT}  # Shape inference stops at fused nodes.
        quantize_dynamic(fused, small, weight_type=QuantType.QInt8, extra_options=untyped)
        session = runtime.InferenceSession(small, options, providers=["CPUExecutionProvider"])
    return _batched_by_length(lambda *inputs: session.run(None, dict(zip(names, inputs, strict=True)))[0])


def _distilbert_model(**options: Any) -> Any:
    classifier = require("transformers", "benchmarks").AutoModelForSequenceClassification
    return classifier.from_pretrained(DISTILBERT, dtype="float32", **options).eval()


def _batched_by_length(logits: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Peer:
    """Texts of like length share a batch, so that little is padding. There is no neutral class."""
    tokenizer = require("transformers", "benchmarks").AutoTokenizer.from_pretrained(DISTILBERT)

    def run(texts: Sequence[str]) -> Verdicts:
        encoded = tokenizer(list(texts), truncation=True, max_length=512)["input_ids"] if texts else []
        waiting = sorted(range(len(texts)), key=lambda at: -len(encoded[at]))
        scores = np.zeros(len(texts))
        done = 0
        while done < len(waiting):
            longest = len(encoded[waiting[done]])
            batch = waiting[done : done + min(16, _TOKENS_AT_ONCE // longest)]
            ids = np.array([encoded[at] + [0] * (longest - len(encoded[at])) for at in batch], np.int64)
            negative, positive = logits(ids, (ids > 0).astype(np.int64)).T
            scores[batch] = np.tanh((positive - negative) / 2)  # P(positive) - P(negative)
            done += len(batch)
        return _verdicts(scores.tolist(), 0)

    return run


def _verdicts(scores: list[float], neutral_within: float) -> Verdicts:
    labels = [
        "neutral" if abs(score) < neutral_within else "negative" if score < 0 else "positive"
        for score in scores
    ]
    return Verdicts(scores, labels)


PEERS: dict[str, Callable[[int], Peer]] = {
    "VADER": _vader,
    "TextBlob": _textblob,
    "DistilBERT": _distilbert,
    "DistilBERT int8": _distilbert_int8,
}
