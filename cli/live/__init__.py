"""`risk-odds roll` as it happens: the keys, the pace, the screen and table mode."""
