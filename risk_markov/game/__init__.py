"""The rule book: dice, rules and policies. Nothing here knows a probability."""
