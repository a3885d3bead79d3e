search:
  title: The search for each comparison method's settings, on odd-numbered sequences
  draw: [experiments.tuning.search]
  methods: all
  settings: search
  conditions: ["${shared.odd}"]
