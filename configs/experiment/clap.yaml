clap:
  title: ETCICPlus beside CLaP, both choosing the number of states
  draw: [experiments.tables.accuracy]
  methods:
    - {method: etcic_plus, label: ETCICPlus (K chosen), estimator: {n_clusters: null}}
    - clap
    - equal_blocks
  measures: [ami, covering, accuracy, states]
  conditions:
    # CLaP takes minutes for each recording of a phone.
    - {dataset: tssb, missing: none, half: even, sequences: 10, trials: 1}
    - {dataset: phone, missing: none, half: even, sequences: [1, 3, 5], trials: 1}  # three people
  notes: [Equal blocks are told the number of states.]
