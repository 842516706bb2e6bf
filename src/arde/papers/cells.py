"""Averaging result files into the cells of Markdown tables."""

from collections.abc import Iterable, Sequence
from statistics import mean, stdev

from arde.core.debias import LAMBDA_GRID
from arde.core.design import DEFAULT_POOLING, Pooling, Strategy
from arde.papers.grids import Paper
from arde.papers.published import published
from arde.papers.results import Result

NOT_RUN = "not run"
NAMES = {
    "bert": "BERT",
    "roberta": "RoBERTa",
    "minilm": "MiniLM-L6",
    "lstm": "LSTM",
    "lstm-attn": "LSTM-Attn",
    "ian": "IAN",
    "memnet": "MemNet",
    "aoa": "AOA",
}


def matching(results: Iterable[Result], **wanted: str) -> list[Result]:
    return [result for result in results if wanted.items() <= result.items()]


def by_strategy(results: Sequence[Result]) -> dict[str, list[Result]]:
    """Poolings are never averaged together. One that is not the default shows only if it ran."""
    groups = {str(strategy): matching(results, variant=strategy) for strategy in Strategy}
    weighted = groups.pop(Strategy.WEIGHTED)
    for pooling in Pooling:
        if (runs := matching(weighted, pooling=pooling)) or pooling is DEFAULT_POOLING:
            groups[f"{Strategy.WEIGHTED}, {pooling}"] = runs
    return groups


def published_cell(run: Result, test: str) -> dict[str, float]:
    return published(Paper.ARDE)[run["model"], run["variant"], run["domain"], test]


def figure(result: Result, test: str, metric: str = "accuracy", lambda_: float = 0) -> float:
    """In percent."""
    return float(100 * result["sets"][test][metric][LAMBDA_GRID.index(lambda_)])


def gain(result: Result, test: str, rule: str | None = None) -> float:
    """Accuracy points from ARDE, at a rule's λ or the one that the development set chose."""
    lambda_ = result["rules"][rule] if rule else result["lambda"]
    return figure(result, test, lambda_=lambda_) - figure(result, test)


def oracle_gain(result: Result, test: str) -> float:
    """At the best λ on the test set itself, which no user could know."""
    return max(figure(result, test, lambda_=lambda_) for lambda_ in LAMBDA_GRID) - figure(
        result, test
    )


def with_f1(results: Sequence[Result], test: str, after: bool = False) -> str:
    """Mean accuracy, with mean macro-F1 in brackets."""
    if not results:
        return NOT_RUN
    accuracy, f1 = (
        mean(figure(result, test, metric, result["lambda"] if after else 0) for result in results)
        for metric in ("accuracy", "macro_f1")
    )
    return f"{accuracy:.2f} ({f1:.2f})"


def signed(values: Sequence[float], spread: bool = False) -> str:
    if not values:
        return NOT_RUN
    sigma = f" ± {stdev(values):.2f}" if spread and len(values) > 1 else ""
    return f"{round(mean(values), 2) + 0:+.2f}{sigma}"


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    padded = ([*row, *[""] * (len(header) - len(row))] for row in rows)
    return "\n".join(
        "| " + " | ".join(map(str, row)) + " |" for row in (header, ["---"] * len(header), *padded)
    )
