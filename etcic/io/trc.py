"""TRC marker files, as Motion Analysis and OpenSim write them."""

from pathlib import Path

from etcic.errors import InputError
from etcic.io.guards import parsing
from etcic.io.markers import from_markers
from etcic.io.options import ReadOptions
from etcic.io.text import Row, Sheet, read_text
from etcic.recording import Recording


def read_trc(path: Path, options: ReadOptions) -> Recording:
    """Read a TRC file."""
    sheet = Sheet.sniff(read_text(path, options), options)
    if sheet.separator == " " or not is_trc(sheet.head(count=40)):
        raise InputError("lacks TRC's tab-separated DataRate line; export it again")
    return parse_trc(sheet, options)


def is_trc(head: list[Row]) -> bool:
    """Whether these first rows hold TRC's header."""
    return any("DataRate" in row.cells and "NumMarkers" in row.cells for row in head)


def parse_trc(sheet: Sheet, options: ReadOptions) -> Recording:
    """Short rows are padded and surplus cells ignored, as OpenSim does."""
    head = sheet.head(count=45)
    first = next(i for i, row in enumerate(head) if is_trc([row]))
    with parsing("TRC", (ValueError, KeyError)):
        keys, entries, names, axes = head[first : first + 4]
        facts = dict(zip(keys.cells, entries.cells, strict=False))
        fps = float(facts["DataRate"].replace(",", "."))
        n_frames, n_markers = int(facts["NumFrames"]), int(facts["NumMarkers"])
    markers = list(filter(None, names.cells[2:]))
    if len(markers) != n_markers or axes.cells[0]:
        raise InputError(
            f"claims {n_markers} markers but names {len(markers)}, or lacks the X1 Y1 Z1 line; "
            "mend its header"
        )
    width = 2 + 3 * n_markers
    values = sheet.numbered_rows(axes.end, width, ragged=True)
    if len(values) != n_frames:
        raise InputError(
            f"claims {n_frames} frames but holds {len(values)}; export it again, or mend NumFrames"
        )
    if 0 < sheet.text[sheet.text.rfind("\n") :].count(sheet.separator) < width - 1:
        raise InputError("is cut short in its last frame; export it again")
    return from_markers(values[:, 2:], markers, fps, options)
