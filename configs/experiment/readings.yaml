readings:
  title: Readings of the paper's algorithm
  draw: [experiments.tables.accuracy]
  methods:
    - method: etcic_paper
      label: Printed assignment, random start, eigengap
      estimator: {assignment: printed}
    - method: etcic_paper
      label: Prose assignment, random start, eigengap (etcic_paper)
    - method: etcic
      label: Prose assignment, random start, dimension 5
      estimator: {init: random}
    - method: etcic_paper
      label: Prose assignment, contiguous start, eigengap
      estimator: {init: contiguous}
    - method: etcic
      label: Prose assignment, contiguous start, dimension 5 (etcic)
    - method: etcic
      label: The same without the temporal term
      temporal: false
    - etcic_plus
    - equal_blocks
  conditions: ["${shared.standard}"]
  quote: [paper, paper_without_temporal]
