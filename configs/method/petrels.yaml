name: petrels
label: PETRELS-ADMM + k-means
version: 1
estimator:
  _target_: baselines.petrels.PETRELS
search:
  - {rank_per_cluster: 0.5}
  - {rank_per_cluster: 1}
  - {rank_per_cluster: 3}
  - {forgetting: 0.98}
style: {order: 13, colour: "#cc79a7", marker: "<"}
