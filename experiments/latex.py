"""Floats for a paper in two columns. Nothing is scaled down: a wide table is cut into panels."""

import re
import textwrap
from collections.abc import Iterator, Sequence

Cell = tuple[str, str, bool]  # a figure, its qualifier, and whether the figure is bold

# In points, for the narrowest of the usual layouts, in 8-point type.
COLUMN_WIDTH, PAGE_WIDTH = 225, 465
_LETTER, _SMALL_LETTER, _GUTTER = 4.6, 3.7, 8
_LABEL_LETTERS, _HEADER_LETTERS = 40, 11
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {"±": r"$\pm$", "\n": " "}
)
# Pandoc's rule, by which "$5 or $6" is not a formula.
_FORMULA = re.compile(r"(\$(?=\S)[^$%#&\n]+(?<=\S)\$(?!\d))")


def escape(text: str) -> str:
    """Text as it reads, except that formulas between dollar signs stay formulas."""
    pieces = enumerate(_FORMULA.split(text))
    return "".join(x if i % 2 and _is_maths(x) else x.translate(_ESCAPES) for i, x in pieces)


def _is_maths(formula: str) -> bool:
    """Matplotlib knows TeX's maths and none of its programming, so a label cannot run commands."""
    from matplotlib.mathtext import MathTextParser

    try:
        MathTextParser("path").parse(formula)
    except ValueError:
        return False
    return "^^" not in formula  # TeX would read it as a character's code


def comments(notes: Sequence[str]) -> str:
    """Notes that the author can draw on, and that are not printed."""
    return "".join(f"% {' '.join(note.split())}\n" for note in notes)


def figure(name: str, caption: str, is_wide: bool) -> str:
    """The float for NAME.pdf, which lies beside the file that this goes into."""
    picture = rf"\includegraphics[width=\linewidth]{{{name}.pdf}}"
    return _float("figure", is_wide, [picture, _caption(caption, f"fig:{name}")])


def table(
    label: str, caption: str, columns: list[str], rows: list[tuple[str, list[Cell]]], n_ours: int
) -> str:
    """A float as wide as it needs to be. A rule follows the first `n_ours` rows."""
    names = [_wrapped(name, _LABEL_LETTERS) for name, _ in rows]
    headers = [_wrapped(column, _HEADER_LETTERS) for column in columns]
    first = _LETTER * max(len(line) for name in [["Method"], *names] for line in name) + _GUTTER
    widths = [
        _GUTTER + max(_LETTER * max(map(len, header)), *(_width(cells[i]) for _, cells in rows))
        for i, header in enumerate(headers)
    ]
    lines = [_caption(caption, f"tab:{label}"), r"\footnotesize\setlength{\tabcolsep}{4pt}"]
    for panel in _panels(widths, PAGE_WIDTH - first):
        head = ["Method", *(_stacked(headers[i], "r", "b") for i in panel)]
        body = [
            " & ".join([_stacked(name, "l", "t"), *(_cell(*cells[i]) for i in panel)]) + r" \\"
            for name, (_, cells) in zip(names, rows, strict=True)
        ]
        if len(body) > n_ours:
            body.insert(n_ours, r"\midrule")
        lines += [rf"\par\smallskip\begin{{tabular}}{{l{'r' * len(panel)}}}", r"\toprule"]
        lines += [" & ".join(head) + r" \\", r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
    return _float("table", first + sum(widths) > COLUMN_WIDTH, lines)


def _panels(widths: list[float], room: float) -> Iterator[range]:
    """The fewest runs of columns, of equal count, that each fit the room."""
    for count in range(1, len(widths) + 1):
        size = -(-len(widths) // count)
        if all(sum(widths[i : i + size]) <= room for i in range(0, len(widths), size)):
            break
    return (range(i, min(i + size, len(widths))) for i in range(0, len(widths), size))


def _wrapped(text: str, letters: int) -> list[str]:
    return [text] if "$" in text else textwrap.wrap(text, letters, break_long_words=False) or [""]


def _stacked(lines: list[str], align: str, anchor: str) -> str:
    text = r"\\".join(map(escape, lines))
    opening = rf"\begin{{tabular}}[{anchor}]{{@{{}}{align}@{{}}}}"
    return rf"{opening}{text}\end{{tabular}}" if len(lines) > 1 else text


def _width(cell: Cell) -> float:
    figure, qualifier, _ = cell
    signs = sum(map((figure + qualifier).count, "+-<"))  # wider than digits
    return _LETTER * (len(figure) + signs / 2) + _SMALL_LETTER * len(qualifier)


def _cell(figure: str, qualifier: str, bold: bool) -> str:
    text = re.sub(r"^-(?=\d)", "$-$", escape(figure))
    text = rf"\textbf{{{text}}}" if bold else text
    small = escape(qualifier.replace(" ", ""))
    return rf"{text}\,{{\scriptsize {small}}}" if small else text


def _caption(caption: str, label: str) -> str:
    label = re.sub(r"[^A-Za-z0-9:_-]", "-", label)
    return rf"\caption{{{escape(caption)}}}\label{{{label}}}"


def _float(kind: str, is_wide: bool, lines: list[str]) -> str:
    name = f"{kind}*" if is_wide else kind
    return "\n".join([rf"\begin{{{name}}}[tp]", r"\centering", *lines, rf"\end{{{name}}}", ""])
