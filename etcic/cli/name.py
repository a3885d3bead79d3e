"""`etcic name`: the work is `Model.named`."""

from pathlib import Path

import click

from etcic.cli.flags import PATH
from etcic.cli.messages import Failures, show
from etcic.errors import InputError


@click.command()
@click.argument("model", type=PATH)
@click.argument("names", nargs=-1, metavar="[STATE=NAME]...")
@click.option("--save-model", type=PATH, help="Where to save the model with these names.")
@click.option("--digest", help="From a report: refuse a MODEL that is not the one it shows.")
def name(model: Path, names: tuple[str, ...], save_model: Path | None, digest: str | None) -> None:
    """Name the states of MODEL, or with no names list them.

    One name for several states merges them:

    etcic name old.etcic 0=rest 1=walk 2=walk --save-model new.etcic
    """
    failures = Failures()
    try:
        _name(model, _parse(names), save_model, digest)
    except (InputError, OSError) as error:
        failures.report(error)
    failures.exit()


def _parse(pairs: tuple[str, ...]) -> dict[int, str]:
    names: dict[int, str] = {}
    for pair in pairs:
        state, is_pair, given = (part.strip() for part in pair.partition("="))
        if not (is_pair and state.isdecimal() and len(state) < 10):
            raise InputError(f"{pair}: is not a state and its name, such as 0=rest")
        if names.setdefault(int(state), given) != given:
            raise InputError(f"state {state} is given two names; leave one out")
    return names


def _name(source: Path, names: dict[int, str], target: Path | None, digest: str | None) -> None:
    from etcic.workflow.model import Model
    from etcic.workflow.model_file import check_target

    if names and target is None:
        raise InputError("say where to save the named model, with `save_model`")
    old = Model.load(source)
    if digest not in (None, old.digest()):
        raise InputError(
            f"{source}: is not the model of that report, so its states may be others; "
            "name them in the report of the latest run"
        )
    try:
        new = old.named(names)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    if target is not None:
        if target.exists() and target.samefile(source):
            raise InputError(f"{target}: is the input; give `save_model` another name")
        check_target(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        new.save(target)
    for state, given in enumerate(new.names):
        before = sorted({a for a, b in zip(old.merged, new.merged, strict=True) if b == state})
        was = f" (was {' and '.join(map(str, before))})" if before != [state] else ""
        show(f"state {state}: {given or '(unnamed)'}{was}")
    if target is not None:
        show(f"Model: {target}. Label recordings with: etcic segment FILE... --model {target}")
