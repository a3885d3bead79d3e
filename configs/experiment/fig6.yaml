fig6:
  title: Convergence
  draw: [experiments.ribbons.convergence]
  traced: true
  # Those that keep their iterations show them; the others show their final labels.
  methods: [etcic_plus, etcic, etcic_paper, equal_blocks]
  conditions:
    - {dataset: weiz, missing: mar, rate: 0.1, sequences: [4], trials: 1}  # ido
