search:
  title: The search for each comparison method's settings, on odd-numbered sequences
  draw: [experiments.tuning.search]
  methods: all
  too_long_for_quick: [ruptures]  # its searched segments do not fit a thinned sequence
  settings: search
  conditions: ["${shared.odd}"]
