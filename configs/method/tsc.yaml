name: tsc
label: TSC
version: 1
estimator:
  _target_: baselines.tsc.TSC
  iterations: 30
usual: {}  # where the search began
search:
  - {smoothness: 50}
  - {reach: 7}
  - {reach: 15}
  - {atoms: 40}
  - {iterations: 30}
  - {iterations: 60}
style: {order: 61, colour: "#d55e00", marker: "*", line: "--"}
