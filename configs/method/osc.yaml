name: osc
label: OSC
version: 1
estimator:
  _target_: baselines.osc.OSC
  sparsity: 0.001
  fusion: 10
  iterations: 60
usual: {}  # where the search began
search:
  - {fusion: 10}
  - {fusion: 10, iterations: 60}
  - {fusion: 30, iterations: 60}
  - {fusion: 10, iterations: 90}
  - {sparsity: 0.01, fusion: 10, iterations: 60}
  - {sparsity: 0.001, fusion: 10, iterations: 60}
style: {order: 62, colour: "#5e548e", marker: "x", line: "--"}
