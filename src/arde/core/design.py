"""The choices that say what kind of network a model is."""

from dataclasses import dataclass
from enum import StrEnum

from arde.core.errors import ArdeError


class Strategy(StrEnum):
    """How the ARDE paper shows an aspect to a transformer."""

    PAIRED = "paired"
    MARKED = "marked"
    AVERAGED = "averaged"
    WEIGHTED = "weighted"


class Pooling(StrEnum):
    """How the weighted strategy makes one vector of its weighted states."""

    MEAN = "mean"  # their sum, with the weights normalised
    SUM = "sum"  # as the ARDE paper prints it
    MAX = "max"  # feature by feature, as in PWCN, which the paper cites for the weights


DEFAULT_POOLING = Pooling.MAX  # chosen by benchmarks/weighted_pooling.py


class Architecture(StrEnum):
    """`transformer` takes a strategy; the others are the position-bias paper's six."""

    TRANSFORMER = "transformer"
    LSTM = "lstm"
    LSTM_ATTN = "lstm-attn"
    IAN = "ian"
    MEMNET = "memnet"
    AOA = "aoa"
    MAX_POOL = "max-pool"

    @property
    def recurrent(self) -> bool:
        return self not in (Architecture.TRANSFORMER, Architecture.MAX_POOL)


class PositionBias(StrEnum):
    NONE = "none"
    WEIGHT = "weight"
    DROPOUT = "dropout"


class ContextView(StrEnum):
    """What ARDE subtracts."""

    SENTENCE = "sentence"  # the paper's: the sentence with no aspect named
    OTHERS = "others"  # the other aspects that the tagger finds, and nothing if there are none


@dataclass(frozen=True, kw_only=True)
class Design:
    architecture: Architecture = Architecture.TRANSFORMER
    strategy: Strategy | None = Strategy.AVERAGED
    position_bias: PositionBias = PositionBias.NONE
    pooling: Pooling | None = None  # the weighted strategy alone has one

    def __post_init__(self) -> None:
        if self.strategy is Strategy.WEIGHTED:
            object.__setattr__(self, "pooling", self.pooling or DEFAULT_POOLING)
        elif self.pooling is not None:
            raise ArdeError(f"The pooling {self.pooling} goes with the weighted strategy alone.")
        transformer = self.architecture is Architecture.TRANSFORMER
        if transformer != (self.strategy is not None):
            raise ArdeError(
                "A strategy goes with the transformer architecture and no other, "
                f"but this is {self.architecture} with strategy {self.strategy}."
            )
        pooled = self.strategy is Strategy.AVERAGED and self.position_bias is PositionBias.WEIGHT
        if transformer and self.position_bias is not PositionBias.NONE and not pooled:
            raise ArdeError(
                "A transformer takes position bias only as a weight, with the averaged strategy. "
                "Change those, or add --architecture max-pool or a recurrent one such as lstm."
            )

    @property
    def one_pass(self) -> bool:
        """Whether one run over the bare sentence can find and answer every aspect."""
        return self.strategy in (Strategy.AVERAGED, Strategy.WEIGHTED)

    @property
    def pools_states(self) -> bool:
        """Whether the head must follow the pooling. Only a mean may come after it."""
        return self.pooling in (Pooling.SUM, Pooling.MAX)

    @property
    def sees_aspect(self) -> bool:
        """False where the normal and the context view are always equal."""
        blind = self.architecture in (Architecture.LSTM, Architecture.MAX_POOL)
        return not blind or self.position_bias is PositionBias.WEIGHT
