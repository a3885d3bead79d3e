"""The `etcic` command. Heavy libraries load inside the commands, so that `--help` is quick."""

import click

from etcic.cli.gather import gather
from etcic.cli.inspect import inspect
from etcic.cli.name import name
from etcic.cli.research import reproduce, run
from etcic.cli.segment import segment


@click.group(
    commands=[segment, name, gather, inspect, run, reproduce],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="etcic")
def main() -> None:
    """Find which action is happening when in a motion recording with missing data."""
