"""Someone else's predictions: a table with one predicted label in each row."""

from collections.abc import Sequence
from pathlib import Path

from arde.core.errors import ArdeError
from arde.core.types import Sentiment, Target
from arde.corpora.arts import ORIGINAL, split_key
from arde.corpora.labels import parse_sentiment
from arde.tables import ReadOptions, open_table
from arde.tables.table import name_key

_GOLD_NAMES = ("goldlabel", "gold", "label", "polarity", "sentiment")


def read_predictions(
    path: Path, column: str, gold: Sequence[Target] | None
) -> tuple[list[Target], list[Sentiment]]:
    """The gold rows, and the prediction for each.

    Without `gold`, the table must hold the gold labels too. With it, rows are matched by the
    table's `id` column.
    """
    try:
        with open_table(str(path), ReadOptions(text_column=column)) as table:
            rows = list(table.rows)
    except ArdeError as error:
        raise ArdeError(str(error).replace("--text-column", "--column")) from None
    names = {name_key(name): name for name in table.columns if name != table.text_column}
    gold_column = next((names[name] for name in _GOLD_NAMES if name in names), None)
    if gold is None and gold_column is None:
        raise ArdeError(
            f"{path} has no gold labels. Add a column 'gold_label', or name the labelled data "
            "and give this file as --predictions."
        )
    if gold is not None and "id" not in names:
        raise ArdeError(f"{path} has no column 'id' to match its rows by. Add one.")
    keys = [str(row.values.get(names["id"])) if "id" in names else "" for row in rows]
    adversarial = any(split_key(key)[1] != ORIGINAL for key in keys)
    targets, predicted = [], []
    for key, row in zip(keys, rows, strict=True):
        where = f"{path}, {row.place}"
        if row.error:
            raise ArdeError(f"{where}: {row.error}")
        truth = None if gold else parse_sentiment(row.values.get(gold_column or ""), where)
        if gold or truth:
            label = parse_sentiment(row.values.get(table.text_column), where)
            if label is None:
                raise ArdeError(f"{where}: predict positive, neutral or negative, not conflict.")
            group, variant = split_key(key) if adversarial else (None, None)
            targets.append(
                Target(start=0, end=0, sentiment=truth, key=key, group=group, variant=variant)
            )
            predicted.append(label)
    if not targets:
        raise ArdeError(f"{path} holds no predictions. Check that it is the right file.")
    return (
        (targets, predicted) if gold is None else (list(gold), _match(path, gold, keys, predicted))
    )


def _match(
    path: Path, gold: Sequence[Target], keys: list[str], predicted: list[Sentiment]
) -> list[Sentiment]:
    by_key = dict(zip(map(split_key, keys), predicted, strict=True))
    wanted = [split_key(target.key or "") for target in gold]
    if len(by_key) < len(keys) or len(set(wanted)) < len(wanted):
        raise ArdeError(f"Ids repeat in {path} or in the labelled data. Score one file at a time.")
    if missing := [t.key for t, key in zip(gold, wanted, strict=True) if key not in by_key]:
        raise ArdeError(
            f"{path} lacks {len(missing):,} of the {len(gold):,} labelled rows, such as the id "
            f"{missing[0]!r}. Predict every row."
        )
    return [by_key[key] for key in wanted]
