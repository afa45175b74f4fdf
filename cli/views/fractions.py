"""Fractions that fit on a line."""

from fractions import Fraction

WHOLE_FRACTIONS = "Long fractions are shortened. Add --json or --format csv to get them whole."

_LONGEST = 58


def is_long(value: Fraction) -> bool:
    """Whether `short_fraction` abbreviates `value`."""
    return len(str(value)) > _LONGEST


def short_fraction(value: Fraction) -> str:
    """`value` whole if it is short, else its first and last digits and their number.

    >>> short_fraction(Fraction(1, 3**200))
    '1/265613...044001 (1/96 digits)'
    """
    if not is_long(value):
        return str(value)
    parts = str(value.numerator), str(value.denominator)
    ends = (f"{part[:6]}...{part[-6:]}" if len(part) > 15 else part for part in parts)
    return f"{'/'.join(ends)} ({len(parts[0]):,}/{len(parts[1]):,} digits)"
