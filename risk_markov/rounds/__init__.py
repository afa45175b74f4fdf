"""One round: the exact chance of each pair of losses. Armies play no part."""
