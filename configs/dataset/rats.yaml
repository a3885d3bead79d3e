# Pairs of rats tracked by DeepLabCut, with the tracker's own gaps.
name: rats
label: Rats
version: 1
loader:
  _target_: data_prep.loaders.tracked.rats
