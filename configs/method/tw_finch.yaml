name: tw_finch
label: TW-FINCH
version: 1
estimator:
  _target_: baselines.tw_finch.TWFINCH
  standardise: true
usual: {}  # where the search began
search:
  - {standardise: true}
style: {order: 66, colour: "#b08900", marker: "X", line: "--"}
