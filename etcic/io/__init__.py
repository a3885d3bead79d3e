"""Reading users' files, one module per format."""

from etcic.io.files import read
from etcic.recording import Recording

__all__ = ["Recording", "read"]
