"""The training loop that serves every model."""

import logging
import math
import random
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from arde.core.errors import ArdeError
from arde.core.types import Example, Progress, count_labelled
from arde.models.model import Model
from arde.models.transformer import EncoderNetwork
from arde.training.augment import augment
from arde.training.batches import batch_loss, make_batches, make_items
from arde.training.checkpoint import Checkpoint
from arde.training.development import assess
from arde.training.settings import Augmentation, Recipe, Settings

log = logging.getLogger(__name__)

_FIGURES = {"accuracy": "accuracy", "span_f1": "span F1", "clause_accuracy": "clause accuracy"}
_WARM_UP = 0.08
_HEAD_SPEED_UP = 5  # new heads start from noise, so they learn faster than the encoder


@dataclass(frozen=True)
class History:
    epochs: list[dict[str, float]]
    margin: float = 0.0

    @property
    def best(self) -> dict[str, float]:
        """The first epoch with the top score, or with a margin, the last that is within it."""
        top = max(self.epochs, key=lambda epoch: epoch["score"])
        return next(
            (e for e in reversed(self.epochs) if e["score"] > top["score"] - self.margin), top
        )


def fit(
    model: Model,
    train: Sequence[Example],
    dev: Sequence[Example],
    settings: Settings,
    checkpoint_path: Path,
    progress: Progress = lambda done: None,
) -> History:
    """Train in place, and leave the model at its best epoch on `dev`.

    Each epoch has its own seed, so a resumed run ends exactly as an unbroken one does.
    """
    network = model.network
    if settings.recipe is Recipe.ROBUST and isinstance(network, EncoderNetwork):
        network.encoder.get_input_embeddings().requires_grad_(False)
    optimizer = _optimizer(model, settings)
    checkpoint = Checkpoint(checkpoint_path, model.manifest, settings, train, dev)
    # About one standard error: on a user's few rows, a lucky early epoch must not beat a later one.
    noise = 0.4 / count_labelled(dev) ** 0.5
    # An encoder's rate decays to zero, so of two epochs that tie, the later is the more settled.
    tie = 1e-9 if isinstance(network, EncoderNetwork) else 0.0
    margin = noise if settings.recipe is Recipe.ROBUST else tie
    history, best = History([], math.inf if settings.keep_last else margin), {}
    if state := checkpoint.load():
        network.load_state_dict(state["weights"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        history.epochs.extend(state["epochs"])
        best = state["best"]
        log.info("Resuming after epoch %d.", len(history.epochs))

    while not _finished(history, settings):
        number, started = len(history.epochs) + 1, time.perf_counter()
        loss = _train_epoch(model, train, settings, optimizer, number, progress)
        with halved(model):
            figures = assess(model, dev, settings.tagging)
        seconds = round(time.perf_counter() - started, 1)
        history.epochs.append({"epoch": number, "loss": loss, **figures, "seconds": seconds})
        weights = _trained_weights(model)
        if history.best["epoch"] == number:
            best = weights
        state = {"weights": weights, "optimizer": optimizer.state_dict(), "best": best}
        checkpoint.save(state | {"epochs": history.epochs})
        shown = (f"{name} {figures[key]:.1%}" for key, name in _FIGURES.items() if key in figures)
        log.info(
            "Epoch %d: loss %.3f, development %s (%.0f s)", number, loss, ", ".join(shown), seconds
        )
    network.load_state_dict(best, strict=False)
    return history


def _finished(history: History, settings: Settings) -> bool:
    done = len(history.epochs)
    return done >= settings.epochs or (
        done > 0 and done - history.best["epoch"] >= settings.patience
    )


def _trained_weights(model: Model) -> dict[str, Tensor]:
    parameters = model.network.named_parameters()
    return {name: value.detach().cpu().clone() for name, value in parameters if value.requires_grad}


def _optimizer(model: Model, settings: Settings) -> torch.optim.Optimizer:
    rate = settings.learning_rate
    trained = {name: p for name, p in model.network.named_parameters() if p.requires_grad}
    if model.manifest.design.architecture.recurrent:
        return torch.optim.Adam(trained.values(), rate, weight_decay=1e-5, fused=True)
    encoder = [p for name, p in trained.items() if name.startswith("encoder.")]
    heads = [p for name, p in trained.items() if not name.startswith("encoder.")]
    groups = [{"params": encoder, "peak": rate}, {"params": heads, "peak": rate * _HEAD_SPEED_UP}]
    return torch.optim.AdamW(groups, rate, weight_decay=0.01, fused=True)


def has_bfloat16(device: torch.device) -> bool:
    """Whether the processor multiplies it natively: emulated, it is slower than float32."""
    if device.type != "cpu" or not hasattr(torch.cpu, "get_capabilities"):  # older releases lack it
        return False
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def halved(model: Model) -> torch.autocast:
    """Return a context in which an encoder multiplies in bfloat16, where that is the faster."""
    network = model.network
    if not (isinstance(network, EncoderNetwork) and has_bfloat16(network.device)):
        return torch.autocast("cpu", enabled=False)
    if network.encoder.config._attn_implementation != "eager":
        # In bfloat16 the fused kind's gradient alone takes a third of a step.
        network.encoder.set_attn_implementation("eager")
    return torch.autocast("cpu", torch.bfloat16)


def _train_epoch(
    model: Model,
    train: Sequence[Example],
    settings: Settings,
    optimizer: torch.optim.Optimizer,
    number: int,
    progress: Progress,
) -> float:
    rng = random.Random(f"{settings.seed}:{number}")
    torch.manual_seed(rng.getrandbits(32))
    if settings.recipe is Recipe.ROBUST:
        train = augment(train, rng, model.window_bytes, settings.augmentation or Augmentation())
    items = list(make_items(model, train, settings.tagging))
    batches = make_batches(items, settings.batch_size, rng)
    typical_views = sum(len(item.views) or bool(item.clauses) for item in items) / len(batches)
    pretrained = isinstance(model.network, EncoderNetwork)
    model.network.train()
    total = 0.0
    for step, batch in enumerate(batches):
        done = (number - 1 + (step + 0.5) / len(batches)) / settings.epochs
        with halved(model):
            loss = batch_loss(model.network, batch, typical_views)
        if not loss.isfinite():
            raise ArdeError(f"Training diverged in epoch {number}. Lower --learning-rate.")
        loss.backward()
        if pretrained:  # warm up and decay linearly, with clipping; recurrent models use plain Adam
            torch.nn.utils.clip_grad_norm_(model.network.parameters(), 1.0)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        optimizer.step()
        optimizer.zero_grad()
        total += loss.item()
        progress(done)
    return total / len(batches)
