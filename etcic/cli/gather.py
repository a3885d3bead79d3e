"""`etcic gather`: the work is `etcic.gather`."""

from pathlib import Path

import click

import etcic
from etcic.cli.flags import PATH, groups_option
from etcic.cli.messages import Failures, say, tell_findings
from etcic.errors import InputError


@click.command()
@click.argument("folder", type=PATH, default="etcic_results")
@groups_option
@click.option("--encoding", help="Of the table of groups.  [default: UTF-8]")
def gather(folder: Path, groups: Path | None, encoding: str | None) -> None:
    """Make one summary of all the results in FOLDER, from runs that shared a model."""
    failures = Failures()
    try:
        findings = etcic.gather(folder, groups, encoding)
    except (InputError, OSError) as error:
        failures.report(error)
    else:
        count = len(findings.counts)
        for line in [f"{folder}: {count} recording{'s' * (count > 1)}", *findings.notes]:
            say(line)
        tell_findings(findings.comparison, findings.paths, findings.edited)
    failures.exit()
