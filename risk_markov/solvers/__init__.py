"""From a chain to the chance of each ending. docs/method.md sets out the mathematics."""
