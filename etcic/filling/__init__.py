"""Filling a recording's gaps from the recording itself. See docs/filling.md."""

from etcic.filling.plan import fill

__all__ = ["fill"]
