random_start:
  title: The temporal term from a random start, with five dimensions
  draw: [experiments.tables.accuracy]
  methods:
    - {method: etcic, label: With the temporal term, estimator: {init: random}}
    - {method: etcic, label: Without it, estimator: {init: random}, temporal: false}
    - equal_blocks
  conditions: ["${shared.standard}"]
  quote: [paper, paper_without_temporal]
