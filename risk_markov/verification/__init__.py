"""Whether someone's simulator agrees with the chain and, if not, which mistake explains it."""
