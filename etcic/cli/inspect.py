"""`etcic inspect`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from etcic.cli.flags import reading_options
from etcic.cli.messages import Failures, say
from etcic.errors import listing

if TYPE_CHECKING:
    from etcic.workflow.inputs import Input


@click.command()
@reading_options
def inspect(files: tuple[Path, ...], select: tuple[str, ...], **reading: Any) -> None:
    """Show what each file holds, and how it is read."""
    from etcic.workflow.inputs import read_inputs

    failures = Failures()
    for number, path in enumerate(files, 1):
        items = read_inputs(path, number, select or ["*"], reading, failures.report)
        for item in items:
            _describe(item)
        if len(items) > 1 and not select:
            say(f"{path} holds {len(items)} recordings; choose with --select NAME")
    failures.exit()


def _describe(item: "Input") -> None:
    import numpy as np

    recording = item.recording
    missing = np.isnan(recording.values)
    n_frames, n_features = missing.shape
    fps = recording.fps
    facts = {
        "frames": n_frames,
        "features": f"{n_features} ({listing(recording.columns, 6)})",
        "frame rate": f"{fps:g} Hz ({n_frames / fps:.1f} s)" if fps else "not in the file",
        "missing": f"{missing.sum()} values ({missing.mean():.2%}), "
        f"{missing.all(axis=1).sum()} empty frames",
        "set aside": listing((name or "(unnamed)" for name in recording.set_aside), 6),
    }
    say(str(item))
    for title, fact in [*facts.items(), *(("note", note) for note in recording.notes)]:
        if fact:
            say(f"  {title:<11} {fact}")
