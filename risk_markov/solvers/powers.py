"""A few coefficients of every power of a polynomial, without the rest of them.

Let c be the coefficients of P = k^r, where k has degree p. From k P' = r k' P,

    sum over l from 0 to p of (l (r + 1) - i) k[l] c[i - l] = 0,

so any p neighbours give the next one down. 2p neighbours give p of the next
power. Each power then costs a few operations, however long it is.
"""

from collections.abc import Iterator, Sequence
from operator import mul


def coefficients_near(
    polynomial: Sequence[int], index: int, last_power: int
) -> Iterator[tuple[int, int, int]]:
    """(r, i, the coefficient of x^i in polynomial^r) for the p values of i up to `index`.

    The leading coefficient must not be zero. Coefficients that are zero are left out.

    >>> list(coefficients_near([1, 2, 1], 3, 2))
    [(1, 2, 1), (2, 3, 4), (2, 2, 6)]
    """
    degree = len(polynomial) - 1
    first_power = index // degree
    # window[n] is the coefficient of x^(index - n). At first the leading one is among them.
    window = [0] * (index % degree) + [polynomial[-1] ** first_power]
    for power in range(first_power, last_power + 1):
        for lowest in range(len(window), 2 * degree):
            i = index - lowest + degree
            above = sum(
                (step * (power + 1) - i) * polynomial[step] * window[lowest - degree + step]
                for step in range(max(0, degree - lowest), degree)
            )
            window.append(-above // ((degree * (power + 1) - i) * polynomial[-1]))
        yield from ((power, index - n, window[n]) for n in range(degree) if window[n])
        window = [sum(map(mul, polynomial, window[n:])) for n in range(degree)]
