"""From recordings to labels and files: `etcic.segment` and what it returns."""

from etcic.workflow.batch import segment
from etcic.workflow.gathering import gather
from etcic.workflow.model import Model
from etcic.workflow.segmentation import Segmentation

__all__ = ["Model", "Segmentation", "gather", "segment"]
