name: kmeans
label: k-means
version: 1
estimator:
  _target_: baselines.kmeans.KMeans
search:
  - {standardise: true}
tuned: {standardise: true}
style: {order: 63, colour: "#7f7f7f", marker: "+", line: "--"}
