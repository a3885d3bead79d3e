"""`etcic.gather`: the tables of a study whose recordings were labelled in separate runs."""

import json
from dataclasses import dataclass, replace
from math import nan
from pathlib import Path
from typing import Any

import pandas as pd

from etcic.errors import InputError
from etcic.io.guards import parsing
from etcic.workflow.failures import attempt
from etcic.workflow.findings import Counts, Findings
from etcic.workflow.glimpse_files import load_glimpse
from etcic.workflow.groups import Groups
from etcic.workflow.inputs import files_among
from etcic.workflow.outputs import check_writable, identities
from etcic.workflow.recording_names import Name, folded, names_for, part_name
from etcic.workflow.writer import GLIMPSE, RECORD, Written


@dataclass
class _Part:
    """What a recording's record says."""

    counts: Counts
    written: Written
    part_of: int
    digest: str
    model_path: str | None
    notes: list[str]


def gather(folder: str | Path, groups: Any = None, encoding: str | None = None) -> Findings:
    """Write the tables of all the recordings whose results are in `folder`, and return them.

    They must have been labelled with one model, and for a report with `part_of`. `groups` is as
    for `etcic.segment`, and `encoding` is that of its file.
    """
    folder = Path(folder)
    parts = _parts(folder)
    check_writable(folder)
    if groups is not None:
        names = _names([part.written for part in parts])
        table = Groups(groups, names, encoding)
        for part, name in zip(parts, names, strict=True):
            part.counts.group = table.of(name)
    findings = Findings([part.counts for part in parts], max(part.part_of for part in parts))
    model_path = parts[0].model_path
    findings.write(
        folder,
        [part.written for part in parts],
        identities(files_among([groups])),
        inputs=["all the results in this folder"],
        notes=[note for note in parts[0].notes if all(note in part.notes for part in parts)],
        model=Path(model_path) if model_path else None,
        digest=parts[0].digest,
    )
    return findings


def _parts(folder: Path) -> list[_Part]:
    """By name. Of a recording that was written twice, the later results count."""
    by_origin = {}
    for path in sorted(folder.glob(RECORD), key=lambda path: path.stat().st_mtime_ns):
        with attempt(path, None), parsing("a summary that etcic wrote"):
            part = _part(path)
            by_origin[part.written.input] = part
    parts = sorted(by_origin.values(), key=lambda part: part.written.name)
    if not parts:
        raise InputError(f"{folder}: holds no results; name the folder that was given as `out`")
    if other := next((part for part in parts if part.digest != parts[0].digest), None):
        raise InputError(
            f"{folder}: {parts[0].written.name} and {other.written.name} were labelled with "
            "different models; label them all with one `model`"
        )
    return parts


def _part(path: Path) -> _Part:
    record = json.loads(path.read_text())
    if "summary" not in record:
        raise InputError("is from an earlier release; segment its recording again")
    name, origin = record["recording"], {key: record[key] for key in ("source", "select")}
    usage, transitions = (_table(name, record[key]) for key in ("summary", "transitions"))
    beside = path.with_name(GLIMPSE.replace("*", path.name.removesuffix(RECORD[1:])))
    with attempt(beside, None), parsing("a part of a report"):
        seen = load_glimpse(beside) if beside.exists() else None
    counts, written = Counts(name, usage, transitions, None), Written(name, origin, [path], seen)
    about = (record[key] for key in ("model", "model_path", "notes"))
    return _Part(counts, written, int(record.get("part_of") or 0), *about)


def _table(name: str, columns: dict[str, list[Any]]) -> pd.DataFrame:
    table = pd.DataFrame(
        {key: [nan if cell is None else cell for cell in cells] for key, cells in columns.items()}
    )
    table.insert(0, "recording", name)
    return table


def _names(written: list[Written]) -> list[Name]:
    """What a table of groups may call each recording."""
    sources = list(dict.fromkeys(each.origin["source"] for each in written))
    by_source = dict(zip(sources, names_for(list(map(Path, sources))), strict=True))
    names = []
    for each in written:
        name = by_source[source := each.origin["source"]]
        # Which of two files of one name gained a number depends on which run was first.
        if folded(Path(source).stem) in name.aliases:
            name = replace(name, aliases=name.aliases | {folded(each.name)})
        part = part_name(each.origin["select"])
        names.append(replace(name, part=part if part in each.name else ""))
    return names
