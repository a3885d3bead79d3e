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


@dataclass(frozen=True)
class ReadOptions:
    """The keyword arguments of `etcic.read`, which describes them."""

    select: str | None = None
    ignore: Sequence[str] = ()
    missing: float | None = None
    min_confidence: float | None = None
    time_axis: int | None = None
    encoding: str = "utf-8-sig"
    decimal: str | None = None
    social: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.ignore, str):
            object.__setattr__(self, "ignore", [self.ignore])

    def ignores(self, column: str) -> bool:
        """Whether the user said that this column is not a feature."""
        return any(column == pattern or fnmatchcase(column, pattern) for pattern in self.ignore)

    def choose(self, names: Sequence[str], what: str) -> str:
        """The selected one of `names`, or the only one. `what` is their plural noun."""
        if self.select is not None and self.select in names:
            return self.select
        if self.select is None and len(names) == 1:
            return names[0]
        problem = f"has no {self.select!r} among its" if self.select else f"holds {len(names)}"
        raise ChoiceError(f"{problem} {what}: {listing(names)}; choose with `select=NAME`", names)
