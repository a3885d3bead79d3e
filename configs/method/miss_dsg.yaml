name: miss_dsg
label: MISS-DSG
version: 2
estimator:
  _target_: baselines.miss_dsg.MISSDSG
search:
  - {rank: 1}
  - {rank: 2}
  - {rank: 5}
  - {sample: 800}
style: {order: 15, colour: "#6b8e23", marker: "p"}
