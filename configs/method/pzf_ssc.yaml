name: pzf_ssc
label: PZF-SSC
version: 1
estimator:
  _target_: baselines.pzf_ssc.PZFSSC
  weight: 60
usual: {}  # where the search began
search:
  - {weight: 2}
  - {weight: 5}
  - {weight: 10}
  - {weight: 60}
style: {order: 11, colour: "#a05a00", marker: "v"}
