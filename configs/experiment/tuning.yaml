tuning:
  title: What the searched settings gain, on even-numbered sequences
  draw: [experiments.tuning.gains]
  methods: all
  too_long_for_quick: [ruptures]  # its searched segments do not fit a thinned sequence
  settings: gain
  conditions: ["${shared.even}"]
