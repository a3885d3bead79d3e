"""BORIS's exports: aggregated events have a row per bout, tabular ones a START and a STOP row."""

import re
from pathlib import PureWindowsPath

import pandas as pd

from etcic.errors import InputError

_MEDIA = ("media file name", "media file path", "media file")


def is_boris(header: list[str]) -> bool:
    """Whether these are the columns, in `words`, of either export."""
    names = set(header)
    is_tabular = "time" in names and bool(names & {"status", "behavior type"})
    return "behavior" in names and (is_tabular or {"start s", "stop s"} <= names)


def boris_bouts(events: pd.DataFrame, text: str) -> pd.DataFrame:
    """The state events, with the columns of `LabelTable.rows`. Point events have no length."""
    title = re.match(r'\W*Observation id"?[\t;,]"?([^\t;,"\n]*)', text)  # until BORIS 7
    media = next((events[name] for name in _MEDIA if name in events), None)
    rows = pd.DataFrame(
        {
            "name": events["behavior"],
            "recording": events.get("observation id", title[1] if title else ""),
            "media": "" if media is None else [PureWindowsPath(path).stem for path in media],
            "subject": events.get("subject", ""),
        }
    )
    rows["subject"] = rows["subject"].replace("No focal subject", "")
    if "start s" in events:
        bouts = rows.assign(start_time=events["start s"], end_time=events["stop s"])
        return bouts[bouts["start_time"] != bouts["end_time"]]
    status = events["status" if "status" in events else "behavior type"].str.upper()
    ends = _pair(rows[["recording", "subject", "name"]], status)
    starts = list(ends)
    return rows.loc[starts].assign(
        start_time=events["time"][starts], end_time=events["time"][list(ends.values())].to_numpy()
    )


def _pair(events: pd.DataFrame, status: pd.Series) -> dict[int, int]:
    """The line of each START, and that of its STOP."""
    running: dict[tuple[str, ...], int] = {}
    ends, unpaired = {}, []
    for line, key in zip(events.index, events.itertuples(index=False), strict=True):
        if status[line] == "START" and key not in running:
            running[key] = line
        elif status[line] == "STOP" and key in running:
            ends[running.pop(key)] = line
        elif status[line] in ("START", "STOP"):
            unpaired.append(running.get(key, line))
    if unpaired := [*unpaired, *running.values()]:
        raise InputError(
            f"has an event in line {unpaired[0]} that is not one of a START and a STOP; "
            "fix unpaired events in BORIS, and export again"
        )
    return ends
