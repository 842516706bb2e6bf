"""Every run of both papers, as data."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import product

from arde.core.design import Architecture, Design, PositionBias, Strategy
from arde.training.settings import DEFAULT_ENCODER, Recipe, Settings

DOMAINS = ("laptop", "restaurant")
SEEDS = (1, 2, 3, 4, 5)
ENCODERS = {
    "bert": "google-bert/bert-base-uncased",
    "roberta": "FacebookAI/roberta-base",
    "minilm": DEFAULT_ENCODER,  # not in the paper: a backbone that two cores can repeat
}
BASE_SIZE = ("bert", "roberta")
LANGUAGE_MODELS = {"flan-t5": "google/flan-t5-base"}  # in place of the paper's ChatGPT
POSITION_MODELS = ("lstm", "lstm-attn", "ian", "memnet", "aoa", "roberta")


class Paper(StrEnum):
    ARDE = "arde"
    POSITION = "position"


@dataclass(frozen=True)
class Run:
    paper: Paper
    model: str  # a key of ENCODERS or LANGUAGE_MODELS, or a recurrent architecture
    variant: str  # a strategy, or a kind of position bias
    domain: str
    seed: int

    @property
    def name(self) -> str:
        """A weighted run names its pooling, so that a result with another does not pass for it."""
        pooling = f"-{self.design.pooling}" if self.variant == Strategy.WEIGHTED else ""
        return f"{self.model}_{self.variant}{pooling}_{self.domain}_{self.seed}"

    @property
    def design(self) -> Design:
        if self.paper is Paper.ARDE:
            return Design(strategy=Strategy(self.variant))
        architecture = Architecture.MAX_POOL if self.model in ENCODERS else Architecture(self.model)
        return Design(
            architecture=architecture, strategy=None, position_bias=PositionBias(self.variant)
        )

    @property
    def encoder(self) -> str:
        return ENCODERS.get(self.model, DEFAULT_ENCODER)

    @property
    def _pass_per_aspect(self) -> bool:
        return self.variant in (Strategy.PAIRED, Strategy.MARKED)

    @property
    def settings(self) -> Settings:
        if self.model not in ENCODERS:
            epochs, batch_size, rate = 30, 64, 1e-3
        elif self.paper is Paper.POSITION:
            epochs, batch_size, rate = 6, 16, 3e-5
        else:
            epochs, rate, aspects = (4, 2e-4, 32) if self.model == "minilm" else (6, 5e-5, 64)
            batch_size = aspects if self._pass_per_aspect else aspects * 5 // 8  # in sentences
        return Settings(
            recipe=Recipe.PAPER,
            epochs=epochs,
            patience=5,
            batch_size=batch_size,
            learning_rate=rate,
            tagging=False,
            seed=self.seed,
            keep_last=self.model in BASE_SIZE,
        )

    @property
    def minutes(self) -> float:
        """A rough cost on two CPU cores."""
        on_laptop = {"minilm": 2, "bert": 12, "roberta": 12, "flan-t5": 9}.get(self.model, 1.5)
        return (
            on_laptop
            * (1.8 if self._pass_per_aspect else 1)
            * (1.4 if self.domain == "restaurant" else 1)
        )


def grid(paper: Paper) -> list[Run]:
    """Seed by seed, so that a run cut short covers as many cells as it can."""
    arde = paper is Paper.ARDE
    models, variants = (ENCODERS, Strategy) if arde else (POSITION_MODELS, PositionBias)
    prompted = [Run(paper, model, "prompted", "laptop", 1) for model in LANGUAGE_MODELS if arde]
    return prompted + [
        Run(paper, model, str(variant), domain, seed)
        for seed, model, domain, variant in product(SEEDS, models, DOMAINS, variants)
    ]
