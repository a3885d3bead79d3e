"""How figures look and are saved. A method's colour and marker come from its config."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure

from etcic.atomic import atomic_path
from experiments import latex
from experiments.catalogue import read_config
from experiments.settings import Method, digest
from experiments.table_formats import write_text

PAGE_WIDTH = 7.2  # inches: two columns of a journal
COLUMN_WIDTH = 3.5
_SPARE_MARKERS = "1234PX"


@contextmanager
def paper_style() -> Iterator[None]:
    """Small type, embedded TrueType fonts, and labels taken as plain text."""
    settings: Any = {
        "font.size": 7.5,
        "axes.titlesize": 8,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.6,
        "legend.frameon": False,
        "pdf.fonttype": 42,
        "text.parse_math": False,
    }
    with rc_context(settings):
        yield


def line_style(method: Method) -> dict[str, Any]:
    """Matplotlib's arguments for a method's curve, derived from its name if it has no `style`."""
    spare = int(digest(method.name), 16)
    style = read_config("method", method.name).get("style", {})
    bold = style.get("bold", False)
    colour = style.get("colour", colormaps["Dark2"](spare % 8))
    return {
        "color": colour,
        "marker": style.get("marker", _SPARE_MARKERS[spare % len(_SPARE_MARKERS)]),
        "linestyle": style.get("line", "-"),
        "linewidth": 1.5 if bold else 0.6,
        "markersize": 4 if bold else 3.2,
        "markerfacecolor": colour if bold else "white",
        "markeredgewidth": 0.6,
        "zorder": 3 if bold else 2,
    }


def save(figure: Figure, stem: Path, suffixes: Sequence[str] = (".pdf", ".png")) -> Path:
    """Write the figure in each format, the same bytes every time; returns the last path."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    for suffix in suffixes:
        path = stem.with_name(stem.name + suffix)
        with atomic_path(path) as scratch:
            figure.savefig(scratch, dpi=200, metadata={"CreationDate": None})
        figure.set_layout_engine("none")  # laying out again would double the time
    return path


def publish(figure: Figure, stem: Path, caption: str, notes: Sequence[str]) -> Path:
    """Write a bare PDF, the LaTeX float that captions it, and a PNG that explains itself."""
    save(figure, stem, [".pdf"])
    width = figure.get_figwidth()
    source = latex.comments([r"Needs \usepackage{graphicx}.", *notes])
    source += latex.figure(stem.name, caption, is_wide=width > COLUMN_WIDTH)
    write_text(stem.with_name(f"{stem.name}.tex"), source)
    text = textwrap.fill(" ".join([caption, *notes]), int(20 * width))
    figure.text(0.01, -0.01, text, va="top", fontsize=6.5)
    with rc_context({"savefig.bbox": "tight"}):
        return save(figure, stem, [".png"])
