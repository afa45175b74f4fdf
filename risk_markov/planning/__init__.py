"""Planning a turn: a path of territories, the armies needed, and where to defend."""
