convergence:
  title: Iterations until ETC-IC stops
  draw: [experiments.tables.iterations]
  methods: [etcic, etcic_paper, equal_blocks]
  measures: [iterations]
  conditions: ["${shared.standard}"]
  trials: 1
