name: mwee_s
label: MWEE-S
version: 1
estimator:
  _target_: baselines.mwee_s.MWEES
  weight: 10
usual: {}  # where the search began
search:
  - {weight: 5}
  - {weight: 10}
  - {weight: 60}
  - {steps: 1}
style: {order: 60, colour: "#0096a8", marker: "d", line: "--"}
