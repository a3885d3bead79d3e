name: ncfpc
label: NCFPC
version: 2
estimator:
  _target_: baselines.ncfpc.NCFPC
search:
  - {width: 0.03}
  - {width: 0.3}
  - {degree: 1}
  - {width: 0.3, degree: 1}
style: {order: 12, colour: "#009e73", marker: "D"}
