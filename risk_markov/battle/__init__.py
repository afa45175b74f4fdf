"""One battle: from what the user asks to the solver that answers."""
