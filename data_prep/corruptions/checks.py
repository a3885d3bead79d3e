"""The check that every corruption makes of its rate."""

from numbers import Real

from etcic.errors import InputError


def check_rate(rate: float) -> None:
    """Refuse anything but a share of the data that leaves some of it."""
    if isinstance(rate, bool) or not (isinstance(rate, Real) and 0 <= rate < 1):
        raise InputError(f"rate={rate} is not in [0, 1); for 30% missing give rate=0.3")
