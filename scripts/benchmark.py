"""Time etcic against its peers and its targets.

python scripts/benchmark.py [CASE ...] [OPTIONS]
"""

import sys
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

import click

if not __package__:  # started by its path, which does not make the folders beside it importable
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from etcic.errors import InputError
from scripts.bench import report
from scripts.bench.measure import ROOT, Options

# Named rather than imported, so that the processes whose memory is measured start small.
CASES = {
    "etcic": "races:etcic",
    "plus": "races:plus",
    "hmm": "races:hmm",
    "clap": "races:clap",
    "sensors_ruptures": "races:sensors_ruptures",
    "scaling_etcic": "scaling:etcic",
    "scaling_plus": "scaling:plus",
    "readers": "readers:readers",
    "study": "study:study",
    "steps": "study:steps",
    "video": "commands:video",
    "startup": "commands:startup",
    "model": "everyday:model",
    "wide": "everyday:wide",
    "corruptions": "everyday:corruptions",
    "redraw": "commands:redraw",
}
# The first two take minutes, and the others have no target.
ONLY_BY_NAME = ("clap", "sensors_ruptures", "model", "wide", "corruptions", "redraw")


@click.command(epilog=f"Run only if named: {', '.join(ONLY_BY_NAME)}.")
@click.argument("cases", nargs=-1, type=click.Choice(list(CASES)))
@click.option(
    "--rival",
    "rivals",
    multiple=True,
    metavar="MODULE:CLASS",
    help="Also race Class(n_clusters=K, random_state=0).fit_predict(X) in etcic and plus.",
)
@click.option(
    "--clap-python",
    type=click.Path(exists=True, dir_okay=False, executable=True, path_type=Path),
    help="For the case clap, a Python that has the clap extra. The default is this one.",
)
@click.option("--quick", is_flag=True, help="Try the cases on small inputs, without verdicts.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The default is results/benchmark, or outputs/benchmark with --quick or --rival.",
)
def main(
    cases: tuple[str, ...],
    rivals: tuple[str, ...],
    clap_python: Path | None,
    quick: bool,
    out: Path | None,
) -> None:
    """Run the cases named, or the usual ones. Exits 1 if a target is not met.

    Earlier measurements of the other cases stay in the table.
    """
    try:
        classes = [resolve_name(name) for name in rivals]
    except (ImportError, AttributeError, ValueError) as error:
        raise click.BadParameter(f"{error}; check PYTHONPATH", param_hint="--rival") from error
    folder = out or ROOT / ("outputs" if quick or rivals else "results") / "benchmark"
    failures = []
    for name in cases or [name for name in CASES if name not in ONLY_BY_NAME]:
        rows = []
        with TemporaryDirectory() as scratch:
            case = resolve_name(f"scripts.bench.{CASES[name]}")
            try:
                for row in case(Options(quick, classes, Path(scratch), clap_python)):
                    rows.append(row._replace(met=None) if quick else row)
                    click.echo(" | ".join(filter(None, report.cells(rows[-1]))))
            except InputError as error:
                click.echo(f"{name} was not measured: {error}", err=True)
                failures.append(name)
                continue
        report.update(folder, name, rows, order=list(CASES))
        failures += [row.work for row in rows if row.met is False]
    if failures:
        sys.exit(f"Missed or not measured: {'; '.join(failures)}")
    click.echo(f"Wrote {folder / report.TABLE}")


if __name__ == "__main__":
    main()
