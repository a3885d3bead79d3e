# UT with its actions shuffled, cropped unevenly and cross-faded.
name: seamless_ut
label: Seamless UT
version: 1
derived_from: ut
loader:
  _target_: data_prep.loaders.recut.seamless
  source: ut
  seed: 0
