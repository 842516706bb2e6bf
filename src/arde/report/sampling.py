"""Keeping the report small: every count is exact, and only the quotes are sampled."""

import heapq
import json
import random
from collections import Counter
from collections.abc import Hashable
from typing import Any

_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def embed(value: Any) -> str:
    """JSON that cannot end the script element that holds it."""
    return _ENCODER.encode(value).replace("<", "\\u003c")


class Sample:
    """The items that fit a byte budget, with every stratum represented before any is deepened.

    The n-th item of a stratum draws a priority between 0 and √n, counting from 0, and the lowest
    are kept. So first items go last, and a large stratum is thinned along its whole length.
    """

    def __init__(self, budget: int) -> None:
        self._left = budget
        self._random = random.Random(0)
        self._seen: Counter[Hashable] = Counter()
        self._heap: list[tuple[float, int, int, Any]] = []
        self.offered = 0

    def offer(self, stratum: Hashable, item: Any) -> None:
        priority = self._random.random() * self._seen[stratum] ** 0.5
        self._seen[stratum] += 1
        self.offered += 1
        size = len(embed(item)) + 1
        self._left -= size
        heapq.heappush(self._heap, (-priority, -self.offered, size, item))
        while self._left < 0:
            self._left += heapq.heappop(self._heap)[2]

    def items(self) -> list[Any]:
        """In the order they were offered."""
        return [entry[3] for entry in sorted(self._heap, key=lambda entry: -entry[1])]
