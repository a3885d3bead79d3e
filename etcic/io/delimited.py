"""CSV and its kin, which hold plain tables and several programs' exports."""

from pathlib import Path

from etcic.io.deeplabcut import is_deeplabcut, read_deeplabcut
from etcic.io.options import ReadOptions
from etcic.io.table import read_table
from etcic.io.text import Sheet, read_text
from etcic.io.trc import is_trc, parse_trc
from etcic.io.vicon import is_vicon, read_vicon
from etcic.recording import Recording


def read_delimited(path: Path, options: ReadOptions) -> Recording:
    """Read a text table in whichever layout its first rows show."""
    return read_sheet(Sheet.sniff(read_text(path, options), options), options)


def read_sheet(sheet: Sheet, options: ReadOptions) -> Recording:
    """Read a DeepLabCut, Vicon, TRC or plain table."""
    head = sheet.head(count=40)
    if is_deeplabcut(head):
        return read_deeplabcut(sheet, options)
    if is_trc(head):
        return parse_trc(sheet, options)
    if is_vicon(head):
        return read_vicon(sheet, options)
    return read_table(sheet, options)
