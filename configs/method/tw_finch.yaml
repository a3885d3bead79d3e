name: tw_finch
label: TW-FINCH
version: 1
estimator:
  _target_: baselines.tw_finch.TWFINCH
  standardise: true
search:
  - {standardise: false}
style: {order: 66, colour: "#b08900", marker: "X", line: "--"}
