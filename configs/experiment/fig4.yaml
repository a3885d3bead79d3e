fig4:
  title: Labels found
  draw: [experiments.ribbons.method_ribbons]
  traced: true
  methods: [etcic_plus, etcic, etcic_paper, petrels, fsc, miss_dsg, equal_blocks]
  conditions:
    - {dataset: keck, missing: mar, rate: 0.1, sequences: 1, trials: 1}
