name: hmm
label: Sticky HMM
version: 1
estimator:
  _target_: baselines.hmm.StickyHMM
  sticky_start: true
  stickiness: 10000
library: hmmlearn
usual: {sticky_start: true}  # where the search began
search:
  - {sticky_start: false}
  - {components: 5}
  - {components: 20}
  - {stickiness: 10000}
  - {scatter: 3}
style: {order: 65, colour: "#b5838d", marker: "h", line: "--"}
