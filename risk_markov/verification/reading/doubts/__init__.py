"""Signs that a verdict would rest on a guess, so that we must ask."""
