# Keck with its actions shuffled, cropped unevenly and cross-faded.
name: seamless_keck
label: Seamless Keck
version: 1
derived_from: keck
loader:
  _target_: data_prep.loaders.recut.seamless
  source: keck
  seed: 0
