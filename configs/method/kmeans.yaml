name: kmeans
label: k-means
version: 1
estimator:
  _target_: baselines.kmeans.KMeans
  standardise: true
usual: {}  # where the search began
search:
  - {standardise: true}
style: {order: 63, colour: "#7f7f7f", marker: "+", line: "--"}
