"""The published data files: from `$ETCIC_DATA` or by download, checked either way."""

import csv
import hashlib
import os
import re
import time
from functools import cache
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from platformdirs import user_cache_path

from etcic.errors import InputError

MANIFEST = Path(__file__).with_name("manifest.tsv")
HOST = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 20
_WAITS = (1, 3)  # seconds before each further try
_BUSY = (408, 429)  # the only 4xx statuses that may pass


def cache_folder() -> Path:
    """Where downloads and derived arrays go: `$ETCIC_CACHE`, or the user's cache folder."""
    return Path(os.environ.get("ETCIC_CACHE") or user_cache_path("etcic")).expanduser()


@cache
def manifest() -> dict[str, dict[str, str]]:
    """The repository, commit, path and SHA-256 of each file, by its name (`folder/file`)."""
    with MANIFEST.open(newline="", encoding="utf-8") as table:
        return {row["file"]: row for row in csv.DictReader(table, delimiter="\t")}


def listed(pattern: str) -> list[PurePosixPath]:
    """The files that match a pattern such as `mad/*.mat`, ordered by the numbers in their names."""
    files = [file for file in map(PurePosixPath, manifest()) if file.match(pattern)]
    return sorted(files, key=lambda file: [int(n) for n in re.findall(r"\d+", file.stem)])


def fetch(file: str | PurePosixPath) -> Path:
    """A local path to a file of the manifest, whose checksum is right."""
    entry = manifest()[str(file)]
    if folder := os.environ.get("ETCIC_DATA"):
        path = Path(folder).expanduser() / file
        if fault := _fault(path, entry["sha256"]):
            raise InputError(
                f"{path} {fault}: replace it with {_address(entry)}, "
                "or unset ETCIC_DATA to have the data downloaded."
            )
        return path
    path = cache_folder() / "downloads" / file
    if _fault(path, entry["sha256"]):
        _download(entry, path)
    return path


def _address(entry: dict[str, str]) -> str:
    return f"{HOST}/{entry['repository']}/{entry['commit']}/{quote(entry['path'])}"


def _fault(path: Path, sha256: str) -> str | None:
    try:
        with path.open("rb") as file:
            found = hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return "is absent"
    except OSError as error:
        return f"cannot be read ({error.strerror})"
    return None if found == sha256 else "is corrupt (wrong SHA-256)"


def _download(entry: dict[str, str], path: Path) -> None:
    import pooch  # Slow to import, and needed once per file.

    # Its notices would bury the one-line error.
    pooch.get_logger().setLevel("WARNING")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot create {path.parent} ({error.strerror}): set ETCIC_CACHE to a writable "
            "folder, or ETCIC_DATA to a folder that holds the data."
        ) from error
    for wait in (*_WAITS, None):
        try:
            pooch.retrieve(
                _address(entry),
                known_hash=f"sha256:{entry['sha256']}",
                fname=path.name,
                path=path.parent,
                downloader=pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS),
            )
            return
        except (OSError, ValueError) as error:
            if wait is None or not _may_pass(error):
                cause = type(error).__name__ if isinstance(error, OSError) else "wrong SHA-256"
                raise InputError(
                    f"Cannot download {_address(entry)} ({cause}): try again with a connection to "
                    f"the internet, or set ETCIC_DATA to a folder that holds {entry['file']}."
                ) from error
            time.sleep(wait)


def _may_pass(error: Exception) -> bool:
    """Whether another try may work: after a lost connection, a busy server or garbled bytes."""
    status = getattr(getattr(error, "response", None), "status_code", None)
    return status is None or status >= 500 or status in _BUSY
