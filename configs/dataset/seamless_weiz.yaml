# Weiz with its actions shuffled, cropped unevenly and cross-faded.
name: seamless_weiz
label: Seamless Weiz
version: 1
derived_from: weiz
loader:
  _target_: data_prep.loaders.recut.seamless
  source: weiz
  seed: 0
