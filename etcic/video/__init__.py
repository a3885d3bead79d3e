"""Video frames and pixel masks to features with gaps."""

from etcic.video.hog import hog_features
from etcic.video.reading import VideoFeatures, read_video, view_of

__all__ = ["VideoFeatures", "hog_features", "read_video", "view_of"]
