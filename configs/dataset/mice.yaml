# Nine 3D keypoints of freely moving mice (SUBTLE).
name: mice
label: Mice
version: 1
loader:
  _target_: data_prep.loaders.tracked.mice
