"""Refusing files that are too large or damaged."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import prod

from etcic.errors import InputError

MAX_BYTES = 2 * 10**9
MAX_VALUES = 250 * 10**6


def check_size(shape: Sequence[int]) -> None:
    """Refuse an array past the size limit, before it is made."""
    if (size := prod(map(int, shape))) > MAX_VALUES:
        raise InputError(
            f"claims {size:,} values, over the limit of {MAX_VALUES:,}; "
            "split it, or export it again if it is damaged"
        )


@contextmanager
def parsing(format_name: str, errors: tuple[type[Exception], ...] = (Exception,)) -> Iterator[None]:
    """Blame `errors` on the file. Libraries raise almost anything on damaged input."""
    try:
        yield
    except InputError:
        raise
    except errors as error:
        raise InputError(
            f"is damaged, cut short or not {format_name} ({str(error)[:120]}); export it again"
        ) from error
