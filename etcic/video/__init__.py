"""Video frames and pixel masks to features with gaps."""

from etcic.video.hog import hog_features
from etcic.video.reading import VideoFeatures, grab_frames, read_video, view_of

__all__ = ["VideoFeatures", "grab_frames", "hog_features", "read_video", "view_of"]
