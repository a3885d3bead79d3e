tuning:
  title: What the searched settings gain, on even-numbered sequences
  draw: [experiments.tuning.gains]
  methods: all
  settings: gain
  conditions: ["${shared.even}"]
