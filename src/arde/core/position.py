"""Position bias: how much each token counts, given its distance from the aspect."""

from typing import Any


def position_bias(index: Any, start: Any, end: Any, length: Any) -> Any:
    """p[index] for the aspect at start:end among `length` tokens, and 0 over padding.

    The arguments broadcast. Plain operators keep this one formula valid for NumPy and PyTorch.
    """
    outside = length - (end - start)
    outside = outside + (outside == 0) * 1  # an aspect that is the whole sentence gets p = 1
    distance = (index < start) * (start - index) + (index >= end) * (index - end + 1)
    numerator = (distance > 0) * (outside - distance) + (distance == 0) * 1
    return (index < length) * numerator / outside
