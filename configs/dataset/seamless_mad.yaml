# MAD with its actions shuffled, cropped unevenly and cross-faded.
name: seamless_mad
label: Seamless MAD
version: 1
derived_from: mad
loader:
  _target_: data_prep.loaders.recut.seamless
  source: mad
  seed: 0
