"""One HTML file that shows the states of a run."""

from etcic.report.page.glimpses import Glimpse, glimpse
from etcic.report.page.writing import write_page

__all__ = ["Glimpse", "glimpse", "write_page"]
