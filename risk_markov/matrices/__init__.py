"""The chain in the open: its matrix in numbers and symbols, and one round as formulas."""
