name: ssc_ewzf
label: SSC-EWZF
version: 1
estimator:
  _target_: baselines.ssc_ewzf.SSCEWZF
  weight: 60
usual: {}  # where the search began
search:
  - {weight: 2}
  - {weight: 4}
  - {weight: 20}
  - {weight: 60}
style: {order: 10, colour: "#e69f00", marker: "^"}
