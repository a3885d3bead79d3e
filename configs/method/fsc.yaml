name: fsc
label: FSC
version: 2
estimator:
  _target_: baselines.fsc.FSC
  rank: 1
  neighbours: 30
usual: {}  # where the search began
search:
  - {rank: 1}
  - {rank: 2}
  - {rank: 1, fusion: 0.1}
  - {rank: 1, fusion: 10}
  - {rank: 1, neighbours: 30}
style: {order: 14, colour: "#7b2cbf", marker: ">"}
