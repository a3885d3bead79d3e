"""What each recording is called, in outputs and in the user's own tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, count
from pathlib import Path
from unicodedata import normalize


@dataclass(frozen=True)
class Name:
    """A recording's name: its source's `stem`, which no other source of the run has, and `part`.

    `aliases` are all that the user's tables may call its source, `folded`.
    """

    stem: str
    aliases: frozenset[str]
    part: str = ""

    def __str__(self) -> str:
        return f"{_clip(self.stem, 150)}.{self.part}" if self.part else self.stem


class Roster:
    """What a table calls recordings, indexed so that each recording finds its own at once."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._exact: dict[str, set[str]] = defaultdict(set)
        self._by_start: dict[str, set[str]] = defaultdict(set)
        for text in set(texts):
            self._exact[folded(text)].add(text)
            for start in accumulate(folded(text).split("."), "{}.{}".format):
                self._by_start[start].add(text)

    def naming(self, name: Name) -> set[str]:
        """The texts that name this recording, or the whole of its source."""
        keys = {*name.aliases, *(f"{alias}.{folded(name.part)}" for alias in name.aliases)}
        return {text for key in keys for text in self._exact.get(key, ())}

    def within(self, name: Name) -> set[str]:
        """The texts that name this source, or that may name a part of it."""
        return {text for alias in name.aliases for text in self._by_start.get(alias, ())}


def folded(text: str) -> str:
    """The same for any letter case, and for either way that Unicode has of writing an accent."""
    return normalize("NFC", text).casefold()


def names_for(paths: list[Path | None]) -> list[Name]:
    """A different name for each source, fit for a file and for a table. None is data in memory."""
    spellings = [
        [f"recording_{number}"] if path is None else spellings_of(path)
        for number, path in enumerate(paths, 1)
    ]
    uses = Counter(text for own in spellings for text in {folded(text) for text in own})
    repeats = Counter(folded(own[0]) for own in spellings)
    taken: set[str] = set()
    names = []
    for own in spellings:
        stem = unused(own[repeats[folded(own[0])] > 1], taken)
        aliases = {folded(text) for text in own if uses[folded(text)] == 1}
        names.append(Name(stem, frozenset({folded(stem), *aliases})))
    return names


def spellings_of(path: Path) -> list[str]:
    """A file's stem, that with its folder's name, and other things that people call it."""
    stems = [path.stem, f"{path.absolute().parent.name}_{path.stem}"]
    video = re.split(r"(?<=.)(?:DLC_|DeepCut_|\.analysis$)", path.stem)[0]  # as trackers name files
    paths = [path.name, f"{path.absolute().parent.name}/{path.name}", path, path.resolve()]
    return [*(_clip(stem, 200) for stem in stems), *map(str, paths), video]


def part_name(selected: str | None) -> str:
    """The name of a file's array, animal or sheet, fit for a file's name."""
    return _clip(re.sub(r"[^\w.-]+", "_", selected or ""), 60)


def numbered(base: str) -> Iterator[str]:
    """`base`, and then `base` with -2, -3, ..."""
    return (base if number == 1 else f"{base}-{number}" for number in count(1))


def unused(base: str, taken: set[str]) -> str:
    """The first of `numbered(base)` that is not `taken`, in any letter case. It is added."""
    name = next(name for name in numbered(base) if folded(name) not in taken)
    taken.add(folded(name))
    return name


def _clip(text: str, most_bytes: int) -> str:
    """Valid text within a file name's limit. Bytes of a name that is not UTF-8 become "_"."""
    return re.sub("[\ud800-\udfff]", "_", text).encode()[:most_bytes].decode(errors="ignore")
