ablation:
  title: ETC-IC with and without its temporal term
  draw: [experiments.tables.accuracy]
  methods:
    - {method: etcic, label: ETC-IC}
    - {method: etcic, label: ETC-IC without the temporal term, temporal: false}
    - etcic_plus
    - equal_blocks
  conditions: ["${shared.standard}"]
  quote: [paper, paper_without_temporal]
