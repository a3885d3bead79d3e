complete:
  title: ETC-IC's two readings
  draw: [experiments.tables.accuracy]
  methods: [etcic, etcic_paper, etcic_plus, equal_blocks]
  conditions:
    - {dataset: "${shared.datasets}", missing: none, trials: 1}
