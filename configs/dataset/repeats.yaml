# Two MAD takes of one subject shuffled together, so that every action occurs twice.
name: repeats
label: MAD repeats
version: 1
derived_from: mad
loader:
  _target_: data_prep.loaders.recut.repeats
  # Those whose two takes both have the same ten actions.
  subjects: [1, 2, 3, 5, 7, 8, 10, 11, 12, 15, 16, 18, 19, 20]
  seed: 0
