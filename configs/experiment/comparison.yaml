comparison:
  title: All methods
  draw: [experiments.tables.every_measure, experiments.ranking.critical_differences]
  methods: all
  conditions: ["${shared.standard}"]
