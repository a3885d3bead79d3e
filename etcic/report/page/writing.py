"""Glimpses of the recordings, put into the page's templates."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd

from etcic.errors import listing
from etcic.report.page.counts import counts_of
from etcic.report.page.gallery import choose_examples, figure_notes, figures_of, traces_of
from etcic.report.page.glimpses import Glimpse
from etcic.report.page.traits import traits_of
from etcic.report.palette import COLOURS, ink_on
from etcic.report.typical import example_length

_TEMPLATES = Path(__file__).with_name("templates")
# In this order, as each uses what those before it define.
_SCRIPTS = (
    *("common", "figure", "screen", "naming", "lanes"),
    *("timeline", "steering", "gallery", "plots"),
)
_MOST_NOTES = 60


def write_page(
    path: Path,
    glimpses: list[Glimpse],
    *,
    notes: list[str],
    model_path: str | None,
    digest: str | None = None,
    groups: dict[str, str] | None = None,
    comparison: pd.DataFrame | None = None,
) -> None:
    """Write the page.

    Parameters
    ----------
    notes : list of str
        What holds for all the recordings.
    model_path : str or None
        The saved model, for the command that names its states.
    digest : str, optional
        That model's, by which the command refuses another that has taken its place.
    groups : dict of str to str, optional
        The group of each recording, by its name.
    comparison : DataFrame, optional
        The differences between groups, which are shown as they are.
    """
    from jinja2 import Environment, FileSystemLoader

    templates = Environment(loader=FileSystemLoader(_TEMPLATES), autoescape=True, trim_blocks=True)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "default": _base64}
    script = "".join((_TEMPLATES / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    style = (_TEMPLATES / "page.css").read_text("utf-8")
    page = templates.get_template("page.html").render(
        data=_data(glimpses, groups or {}) | {"model": model_path, "digest": digest},
        notes=[*notes, *figure_notes(glimpses)],
        own_notes=_own_notes(glimpses),
        comparison=None if comparison is None else comparison.map(_cell),
        script=script,
        style=style,
        script_hash=_base64(sha256(script.encode()).digest()),
        style_hash=_base64(sha256(style.encode()).digest()),
    )
    path.write_text(page, "utf-8", errors="replace")  # a file's name need not be valid Unicode


def _data(glimpses: list[Glimpse], groups: dict[str, str]) -> dict[str, Any]:
    names = glimpses[0].state_names
    examples = choose_examples(glimpses, len(names))
    figures, uses = figures_of(glimpses)
    traits = traits_of([each.levels for each in glimpses])
    return {
        "palette": [(colour, ink_on(i)) for i, colour in enumerate(COLOURS)],
        "states": [
            {"name": name, "examples": own, "traits": words}
            for name, own, words in zip(names, examples, traits, strict=True)
        ],
        "recordings": [
            {
                "name": each.name,
                "group": groups.get(each.name),
                "rate": each.rate,
                "exampleLength": example_length(each.rate),
                "sample": each.sample,
                "pose": use,
                **each.lanes,
            }
            for each, use in zip(glimpses, uses, strict=True)
        ],
        "figures": figures,
        "traces": traces_of(glimpses, examples),
        "counts": counts_of(glimpses, len(names)),
    }


def _own_notes(glimpses: list[Glimpse]) -> list[tuple[str, str]]:
    """Each note once, the commonest first, after the recordings that it is about."""
    counts = Counter(note for each in glimpses for note in set(each.notes))
    ordered = sorted(counts, key=lambda note: (-counts[note], note))
    rows = [
        (
            "Every recording"
            if counts[note] == len(glimpses) > 1
            else listing((each.name for each in glimpses if note in each.notes), 4),
            note,
        )
        for note in ordered[:_MOST_NOTES]
    ]
    if rest := len(ordered[_MOST_NOTES:]):
        rows.append((f"{rest} more", "left out of this page"))
    return rows


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{value:.4g}"
    return str(value)


def _base64(content: bytes) -> str:
    return b64encode(content).decode()
