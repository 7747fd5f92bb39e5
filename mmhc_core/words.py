"""Numbers and lists as they read in a sentence."""

import math
from collections.abc import Iterable
from difflib import get_close_matches


def number(value: float) -> str:
    """Three significant digits, with no exponent for large numbers.

    >>> number(0.012345), number(-12345.6), number(0)
    ('0.0123', '−12,346', '0')
    """
    text = f"{value:,.0f}" if abs(value) >= 999.5 else f"{value + 0.0:.3g}"
    return "−" + text[1:] if text.startswith("-") else text


def signed(value: float) -> str:
    return ("+" if value > 0 else "") + number(value)


def p_value(log_p: float) -> str:
    """A probability from its natural log, however small.

    >>> p_value(math.log(0.25)), p_value(-2000)
    ('0.25', '2.58e-869')
    """
    if log_p > -700:
        return f"{math.exp(log_p):.3g}"
    exponent, fraction = divmod(log_p / math.log(10), 1)
    return f"{10**fraction:.3g}e{exponent:.0f}"


def count(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def listing(items: Iterable[object], most: int = 6) -> str:
    """Join items with commas and "and", cutting a long list short.

    >>> listing("ABC"), listing("ABCDE", most=2)
    ('A, B and C', 'A, B and 3 more')
    """
    texts = [str(item) for item in items]
    if len(texts) > most + 1:
        texts = [*texts[:most], f"{len(texts) - most:,} more"]
    return " and ".join([", ".join(texts[:-1]), texts[-1]]) if len(texts) > 1 else "".join(texts)


def in_full(items: Iterable[object]) -> str:
    """`listing`, however long."""
    return listing(items := list(items), len(items))


def braces(items: Iterable[str]) -> str:
    return "{" + ", ".join(items) + "}"


def arrows(path: Iterable[str]) -> str:
    return " → ".join(path)


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """The message for a name that is not among the known ones."""
    names = list(known)
    close = get_close_matches(str(name), names, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"The choices are {listing(names, 12)}."
    return f"There is no {kind} named {name!r}. {hint}"
