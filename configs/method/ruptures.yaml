name: ruptures
label: ruptures
version: 1
estimator:
  _target_: baselines.change_points.Ruptures
  shortest: 40
library: ruptures
usual: {}  # where the search began
search:
  - {kernel: linear}
  - {kernel: cosine}
  - {shortest: 25}
  - {shortest: 40}
style: {order: 64, colour: "#1b5e20", marker: "o", line: "--"}
