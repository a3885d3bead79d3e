held_out:
  title: All methods at their searched settings, on even-numbered sequences
  draw: [experiments.tables.accuracy, experiments.ranking.critical_differences]
  methods: all
  settings: tuned
  measures: [accuracy, ami, covering, edit, f1_10, f1_25, f1_50]
  conditions: ["${shared.even}"]
