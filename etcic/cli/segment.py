"""`etcic segment`: its options, and what it prints. The work is `etcic.segment`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import etcic
from etcic.cli.flags import PATH, groups_option, reading_options
from etcic.cli.messages import Failures, say, show, tell_findings
from etcic.errors import InputError, listing

if TYPE_CHECKING:
    from etcic import Segmentation


@click.command()
@click.option("--states", type=int, metavar="K", help="The number of states.  [default: chosen]")
@click.option("--bout", type=float, metavar="SECONDS", help="About how long an action lasts.")
@click.option(
    "--known",
    multiple=True,
    metavar="COLUMN|FILE",
    help="Names for a few bouts, to label the rest with: an edited segments.csv, say. Repeatable.",
)
@click.option("--out", type=PATH, default="etcic_results", show_default=True, help="A folder.")
@click.option("--fps", type=float, metavar="HZ", help="The frame rate, in place of the file's.")
@click.option("--join", is_flag=True, help="FILES are sensors of one session: join them by clock.")
@click.option("--fill", is_flag=True, help="Also write the data with its gaps filled.")
@click.option(
    "--truth",
    multiple=True,
    metavar="COLUMN|FILE",
    help="Score against your labels. Give it once, or once for each file.",
)
@groups_option
@click.option("--pictures/--no-pictures", default=True, help="Draw the report and each recording.")
@click.option(
    "--jobs", default=1, metavar="N", help="How many files to work on at once; -1 for every core."
)
@click.option(
    "--part-of",
    type=int,
    metavar="N",
    help="FILES are part of a study of N: leave its tables and report to `etcic gather`.",
)
@click.option("--model", type=PATH, help="Apply a saved model instead of fitting one.")
@click.option("--save-model", type=PATH, help="Save the model here.  [default: in --out]")
@click.option("--raw", is_flag=True, help="Keep position and heading, and angles as they are.")
@click.option(
    "--up",
    type=click.Choice(["x", "y", "-y", "z"]),
    help="The vertical axis; -y if it counts downwards, y for 2D points seen from the side.  "
    "[default: guessed]",
)
@click.option("--rescale", is_flag=True, help="Scale each recording apart, for unlike units.")
@reading_options
def segment(files: tuple[Path, ...], **options: Any) -> None:
    """Label each frame of FILES with a state, and draw the result.

    All the files share one model and one numbering of states.
    """
    from etcic.workflow.failures import NothingLeftError

    failures = Failures()
    try:
        _tell(etcic.segment(files, **options, on_error=failures.report), options["save_model"])
    except NothingLeftError:
        pass  # each recording's own failure has been reported
    except (InputError, OSError) as error:
        failures.report(error)
    failures.exit()


def _tell(found: "Segmentation", model: Path | None) -> None:
    for line in found.notes + [f"Model: {model}"] * bool(model):
        say(line)
    if any(names := found.model.names):
        show("Names: " + ", ".join(f"{state}={name}" for state, name in enumerate(names) if name))
    for outcome in found.outcomes:
        if outcome.written is None:
            continue
        facts, paths = outcome.facts, outcome.written.paths
        counts = ((facts[f"{unit}s"], unit) for unit in ("frame", "state", "segment"))
        show(f"{outcome.title}: " + ", ".join(f"{n} {unit}{'s' * (n != 1)}" for n, unit in counts))
        if aside := outcome.set_aside:
            show(f"  not features: {listing((name or '(unnamed)' for name in aside), 6)}")
        for note in outcome.notes:
            say(f"  {note}")
        if facts["taught_frames"]:
            say(f"  {facts['taught_frames']} frames were taught")
        if "accuracy_by_name" in facts:
            say(f"  accuracy by name {facts['accuracy_by_name']:.1f}%")
        if "accuracy" in facts:
            say(
                "  accuracy {accuracy:.1f}% (equal blocks {equal_blocks_accuracy:.1f}%), "
                "NMI {nmi:.1f}, ARI {ari:.1f}, boundary F1 {boundary_f1:.1f}".format(**facts)
            )
        stem = str(paths[0]).removesuffix(".frames.csv")
        show(f"  wrote {stem}{', '.join(str(path).removeprefix(stem) for path in paths)}")
    tell_findings(found.comparison, found.run_files, found.edited)
