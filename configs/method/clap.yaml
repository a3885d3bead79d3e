name: clap
label: CLaP (K chosen)
version: 1
estimator:
  _target_: baselines.clap.CLaP
  n_clusters: null
library: claspy
optional: true  # slow, and not installed by default: `methods: all` leaves it out
style: {order: 67, colour: "#006d77", marker: "P", line: "--"}
