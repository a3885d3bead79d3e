without_temporal:
  title: ETC-IC without its temporal term, against the paper's comparison methods
  draw: [experiments.tables.accuracy]
  methods:
    - {method: etcic, label: ETC-IC from a random start, estimator: {init: random}, temporal: false}
    - {method: etcic, label: ETC-IC from equal blocks, temporal: false}
    - ssc_ewzf
    - pzf_ssc
    - ncfpc
    - petrels
    - fsc
    - miss_dsg
    - equal_blocks
  conditions: ["${shared.standard}"]
