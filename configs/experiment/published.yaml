published:
  title: Our runs beside published figures
  draw: [experiments.tables.accuracy]
  methods: [etcic_plus, etcic, etcic_paper, tsc, equal_blocks]
  conditions: ["${shared.standard}"]
  quote: [paper, tr2c, tr2c_ablation, gctsc]
