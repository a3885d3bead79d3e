shared_model:
  title: Unedited recordings, with one model for each whole set
  draw: [experiments.tables.accuracy]
  methods:
    - {method: etcic_plus, label: ETCICPlus (K chosen), estimator: {n_clusters: null}}
    - {method: etcic_plus, label: ETCICPlus (K given)}
    - {method: hmm, label: Sticky HMM (K given), estimator: {standardise: true}}
    - {method: kmeans, label: k-means (K given)}
    - equal_blocks
  measures: [ami, covering, accuracy, edit, f1_10, f1_25, f1_50, states]
  conditions:
    - {dataset: [phone, legs, mice, rats, gestures], together: true, missing: none, trials: 1}
  notes:
    - >-
      Every method gets the bare array, without column names or frame rate. The peers' features are
      standardised, and their settings were not searched on these sets. Equal blocks are told K.
    - Each set is one fit, scored as a whole, so only All has a test.
