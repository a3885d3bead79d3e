comparison:
  title: All methods
  draw: [experiments.tables.every_measure, experiments.ranking.critical_differences]
  methods: all
  too_long_for_quick: [ruptures]  # its searched segments do not fit a thinned sequence
  settings: tuned
  conditions: ["${shared.standard}"]
