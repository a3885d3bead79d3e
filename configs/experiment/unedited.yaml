unedited:
  title: Recordings from outside the paper, one at a time
  draw: [experiments.tables.accuracy]
  methods:
    - {method: etcic_plus, label: ETCICPlus (K chosen), estimator: {n_clusters: null}}
    - {method: etcic_plus, label: ETCICPlus (K given)}
    - {method: hmm, label: Sticky HMM (K given), estimator: {standardise: true}}
    - {method: kmeans, label: k-means (K given)}
    - {method: tw_finch, label: TW-FINCH (K given)}
    - equal_blocks
  measures: [ami, covering, accuracy, edit, f1_10, f1_25, f1_50, states]
  conditions:
    - {dataset: [tssb, phone, legs], missing: none, trials: 1}
  notes:
    - >-
      Every method gets the bare array, without column names or frame rate. The peers' features are
      standardised, and their settings were not searched on these sets. Equal blocks are told K.
    - TSSB has one channel, where TW-FINCH's cosine distance sees only the sign.
