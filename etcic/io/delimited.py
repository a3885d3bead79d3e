"""CSV and its kin, which hold plain tables and several programs' exports."""

from pathlib import Path

from etcic.io import dialects
from etcic.io.deeplabcut import is_deeplabcut, read_deeplabcut
from etcic.io.options import ReadOptions
from etcic.io.plain import parse_plain
from etcic.io.table import Table
from etcic.io.text import Sheet, read_text
from etcic.io.trc import is_trc, parse_trc
from etcic.io.vicon import is_vicon, read_vicon


def read_delimited(path: Path, options: ReadOptions) -> Table:
    """Read a text table in whichever layout its first rows show."""
    return read_sheet(Sheet.sniff(read_text(path, options), options), options)


def read_sheet(sheet: Sheet, options: ReadOptions) -> Table:
    """Read a plain table, or one program's kind of table."""
    head = sheet.head(count=40)
    if is_deeplabcut(head):
        return read_deeplabcut(sheet, options)
    if is_trc(head):
        return parse_trc(sheet, options)
    if is_vicon(head):
        return read_vicon(sheet, options)
    if dialects.is_opensim(sheet):
        return dialects.parse_opensim(sheet, options)
    if dialects.is_qualisys(head):
        return dialects.parse_qualisys(sheet, options)
    if dialects.is_empatica(head):
        return dialects.parse_empatica(sheet, options)
    return parse_plain(sheet, options)
