"""The teacher: roberta-base, fine-tuned to label a sentence and all of its phrases in one pass."""

import logging
import random
import time
from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from recipes.labelled import Example

BASE = "FacebookAI/roberta-base"
FROZEN_LAYERS = 3  # With the embeddings; it saves a fifth of the time.
MAX_PIECES = 72
WIDTH = 128
# Rows of each source in one round of training. SST is taken whole.
QUOTAS = {
    "sst": 9000,
    "written": 9000,
    "cebab": 1800,
    "vader_tweets": 2200,
    "vader_amazon": 2000,
    "vader_nyt": 1200,
    "tackstrom": 1400,
    "goemotions": 2400,
    "pros_cons": 1000,
    "apps": 800,
    "shifter_phrases": 600,
}
_SIDE_OF_CLASS = torch.tensor([[1.0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 1]])
Spans = Sequence[Sequence[tuple[int, int]]]
log = logging.getLogger(__name__)


class Teacher(torch.nn.Module):
    """A sentence is read from the mean of its pieces; a phrase from its first, last and mean piece."""

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(BASE)
        self.encoder = AutoModel.from_pretrained(
            BASE, add_pooling_layer=False, attention_probs_dropout_prob=0
        )
        self.sentence_head = torch.nn.Linear(768, 5)
        self.phrase_parts = torch.nn.Linear(768, 4 * WIDTH)
        self.phrase_length = torch.nn.Embedding(16, WIDTH)
        self.phrase_head = torch.nn.Linear(WIDTH, 5)
        torch.nn.init.zeros_(self.phrase_length.weight)

    def forward(self, texts: list[str], spans: Spans) -> tuple[torch.Tensor, torch.Tensor]:
        """Logits for each text [texts, 5], and for each span of characters in order [spans, 5]."""
        batch = self.tokenizer(
            [" " + text for text in texts],
            padding=True,
            truncation=True,
            max_length=MAX_PIECES,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        ends = batch.pop("offset_mapping")[:, :, 1].numpy() - 1
        states, mask = self.encoder(**batch).last_hidden_state, batch["attention_mask"]
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)

        places = []
        for row, row_spans in enumerate(spans):
            piece_ends = ends[row, 1 : int(mask[row].sum()) - 1]
            bounds = np.array(row_spans, dtype=int).reshape(-1, 2) - [0, 1]
            pieces = 1 + np.minimum(np.searchsorted(piece_ends, bounds, "right"), len(piece_ends) - 1)
            places.append(np.column_stack([np.full(len(pieces), row), pieces]))
        row, first, last = torch.from_numpy(np.concatenate(places)).T
        opening, closing, averaged, summed = self.phrase_parts(states).float().chunk(4, -1)
        averaged, summed, length = averaged.cumsum(1), summed.cumsum(1), (last - first + 1)[:, None]
        hidden = (
            opening[row, first]
            + closing[row, last]
            + (averaged[row, last] - averaged[row, first - 1]) / length
            + (summed[row, last] - summed[row, first - 1]) / length.sqrt()
            + self.phrase_length(length[:, 0].clamp(max=15))
        )
        return self.sentence_head(mean).float(), self.phrase_head(hidden.relu()).float()

    @torch.inference_mode()
    def label(self, texts: Sequence[str], spans: Spans) -> tuple[np.ndarray, list[np.ndarray]]:
        """Probabilities for each text, and for each text's spans."""
        roots = np.empty((len(texts), 5), np.float32)
        phrases = [roots[:0]] * len(texts)
        for rows in self.batches(texts, 1024):
            with torch.autocast("cpu", enabled=self.encoder.dtype == torch.float32):
                hidden = self([texts[row] for row in rows], [spans[row] for row in rows])
            roots[rows] = hidden[0].softmax(1).numpy()
            for row, part in zip(
                rows, hidden[1].softmax(1).split([len(spans[r]) for r in rows]), strict=True
            ):
                phrases[row] = part.numpy()
        return roots, phrases

    def batches(self, texts: Sequence[str], pieces: int) -> list[list[int]]:
        """Rows of like length, about `pieces` pieces to a batch, so that little is padding."""
        lengths = [min(len(ids), MAX_PIECES) for ids in self.tokenizer([" " + t for t in texts])["input_ids"]]
        batches: list[list[int]] = [[]]
        for row in np.argsort(lengths, kind="stable").tolist():
            if (len(batches[-1]) + 1) * lengths[row] > pieces:
                batches.append([])
            batches[-1].append(row)
        return batches

    def for_labelling(self) -> "Teacher":
        """With its large matrices in bfloat16, which is several times faster where the processor has it."""
        for part in (self.encoder, self.sentence_head, self.phrase_parts):
            part.bfloat16()
        return self.eval()


def train_round(teacher: Teacher, examples: list[Example], round_number: int) -> None:
    """One of two passes. The rate rises, holds and then falls to nothing over the pair."""
    shuffler = random.Random(round_number)
    torch.manual_seed(round_number)
    chosen = []
    for source, quota in QUOTAS.items():
        pool = [example for example in examples if example.source == source and not example.is_dev]
        chosen += (pool[round_number * quota :] + pool[: round_number * quota])[:quota]
    shuffler.shuffle(chosen)
    batches = teacher.batches([example.text for example in chosen], 768)
    shuffler.shuffle(batches)

    for frozen in (teacher.encoder.embeddings, *teacher.encoder.encoder.layer[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    body = [weight for weight in teacher.encoder.parameters() if weight.requires_grad]
    heads = [weight for name, weight in teacher.named_parameters() if not name.startswith("encoder")]
    groups = [{"params": body, "lr": 3.5e-5}, {"params": heads, "lr": 1e-3}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    first, last = [(1.0, 0.7), (0.7, 0.0)][round_number]
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(1, (step + 1) / 40) * (first + (last - first) * step / len(batches))
    )
    teacher.train()
    started, losses = time.monotonic(), []
    for step, rows in enumerate(batches, 1):
        loss = _loss(teacher, [chosen[row] for row in rows])
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step % 50 == 0:
            seconds = time.monotonic() - started
            log.info(
                "teacher step %d/%d loss %.3f %.0f s", step, len(batches), np.mean(losses[-50:]), seconds
            )
    teacher.eval()


def _loss(teacher: Teacher, batch: list[Example]) -> torch.Tensor:
    with torch.autocast("cpu"):
        roots, phrases = teacher([e.text for e in batch], [[p[:2] for p in e.phrases] for e in batch])
    targets = torch.from_numpy(np.stack([example.target for example in batch]))
    fine = -(targets * roots.log_softmax(1)).sum(1)
    sides = -((targets @ _SIDE_OF_CLASS) * (roots.softmax(1) @ _SIDE_OF_CLASS).log()).sum(1)
    loss = torch.where(torch.tensor([example.coarse for example in batch]), sides, fine).sum()
    labels = torch.tensor([phrase[2] for example in batch for phrase in example.phrases], dtype=torch.long)
    loss = loss + 0.06 * torch.nn.functional.cross_entropy(phrases, labels, reduction="sum")
    return loss / (32 * len(batch)) ** 0.5


def report(teacher: Teacher, examples: list[Example]) -> None:
    """Log three-class accuracy for each source, and five-class accuracy where phrases are labelled."""
    sides = _SIDE_OF_CLASS.numpy()
    for source in sorted({example.source for example in examples}):
        rows = [example for example in examples if example.source == source][:1101]
        roots, phrases = teacher.label([e.text for e in rows], [[p[:2] for p in e.phrases] for e in rows])
        gold = np.stack([example.target for example in rows])
        log.info("%s: sides %.3f", source, np.mean((roots @ sides).argmax(1) == (gold @ sides).argmax(1)))
        if labels := [phrase[2] for example in rows for phrase in example.phrases]:
            fine = np.mean(roots.argmax(1) == gold.argmax(1))
            log.info(
                "%s: roots %.3f, phrases %.3f", source, fine, np.mean(np.vstack(phrases).argmax(1) == labels)
            )
