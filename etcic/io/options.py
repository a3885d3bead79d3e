"""What the user may say about how a file is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from etcic.errors import InputError, listing


class ChoiceError(InputError):
    """The file holds several recordings, or not the one asked for. `names` lists them."""

    def __init__(self, message: str, names: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.names = list(names)


class LoosePattern(str):
    """A name to ignore or keep that this file need not have, as another of a set may."""


@dataclass(frozen=True)
class ReadOptions:
    """The keyword arguments of `etcic.read`, which describes them."""

    select: str | None = None
    ignore: Sequence[str] = ()
    missing: float | None = None
    min_confidence: float | None = None
    time_axis: int | None = None
    encoding: str | None = None
    decimal: str | None = None
    social: bool = False
    keep: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in ("ignore", "keep"):
            given = getattr(self, name) or ()
            object.__setattr__(
                self,
                name,
                [given]
                if isinstance(given, str)
                else [p if isinstance(p, str) else str(p) for p in given],
            )
        if self.min_confidence is not None and not self.min_confidence >= 0:
            raise InputError("`min_confidence` must be 0 or more")

    def keeps(self, column: str) -> bool:
        """Whether the user said that this column is a feature, as it is."""
        return _matches(column, self.keep)

    def ignores(self, column: str) -> bool:
        """Whether the user said that this column is to play no part."""
        return _matches(column, self.ignore) and not self.keeps(column)

    def check_names(self, columns: Sequence[str]) -> None:
        """Refuse a name or pattern to ignore or keep that fits none of `columns`."""
        for verb, patterns in (("ignore", self.ignore), ("keep", self.keep)):
            for pattern in patterns:
                is_found = any(_matches(name, [pattern]) for name in columns)
                if not (is_found or isinstance(pattern, LoosePattern)):
                    raise InputError(
                        f"has no column {pattern!r} to {verb} among {listing(columns)}"
                    )

    def choose(self, names: Sequence[str], what: str, otherwise: str = "") -> str:
        """The selected one of `names`, or the only one. `what` is their plural noun."""
        if self.select is not None and self.select in names:
            return self.select
        if self.select is None and len(names) == 1:
            return names[0]
        problem = f"has no {self.select!r} among its" if self.select else f"holds {len(names)}"
        raise ChoiceError(
            f"{problem} {what}: {listing(names)}; choose with `select=NAME`{otherwise}", names
        )


def _matches(column: str, patterns: Sequence[str]) -> bool:
    return any(column == pattern or fnmatchcase(column, pattern) for pattern in patterns)
