"""Carrying on with a batch after one recording fails."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from etcic.errors import InputError

T = TypeVar("T")
OnError = Callable[[InputError], None] | None


class NothingLeftError(InputError):
    """Every recording failed, and `on_error` has been told why."""


def some_left(remaining: list[T]) -> list[T]:
    """`remaining`, unless every recording has failed."""
    if not remaining:
        raise NothingLeftError("no recording could be segmented")
    return remaining


@contextmanager
def attempt(subject: object, on_error: OnError) -> Iterator[None]:
    """Name `subject` in a failure of the block, and raise it or hand it to `on_error`."""
    try:
        yield
    except (InputError, OSError, MemoryError) as error:
        cause = str(error)
        if isinstance(error, MemoryError):
            cause = "needs more memory than there is; split it, or `ignore` some columns"
        failure = InputError(cause if str(subject) in cause else f"{subject}: {cause}")
        if on_error is None:
            raise failure from error
        on_error(failure)
