"""Tables and pictures that explain a segmentation."""
