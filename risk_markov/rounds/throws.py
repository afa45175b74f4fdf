"""Every throw of a pool of dice, up to order."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

from risk_markov.game.dice import Pool, Roll


@lru_cache(maxsize=64)
def sorted_throws(pool: Pool) -> Mapping[Roll, int]:
    """Each roll of `pool`, in ascending order, and the number of ways to throw it."""
    if not pool:
        return {(): 1}
    ways: Counter[Roll] = Counter()
    for roll, count in sorted_throws(pool[:-1]).items():
        for face in range(1, pool[-1] + 1):
            ways[tuple(sorted((*roll, face), reverse=True))] += count
    return MappingProxyType(dict(sorted(ways.items())))
