# One-channel series of the Time Series Segmentation Benchmark; every other one of its 75.
name: tssb
label: TSSB
version: 1
loader:
  _target_: data_prep.loaders.tssb.load
