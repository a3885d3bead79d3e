"""Features that do not depend on where the body is, which way it faces or how angles wrap."""

from etcic.features.normaliser import Normaliser

__all__ = ["Normaliser"]
