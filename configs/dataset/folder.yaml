# Your own labelled recordings: dataset=folder dataset.loader.path=DIR
name: folder
label: Folder
version: 1
loader:
  _target_: data_prep.loaders.folder.load
  path: null
  labels: null  # the label column, if it is not found by itself
  unlabelled: []  # labels that are not scored
  step: 1  # keep one frame in so many
