name: hmm
label: Sticky HMM
version: 1
estimator:
  _target_: baselines.hmm.StickyHMM
  sticky_start: true
library: hmmlearn
search:
  - {sticky_start: false}
  - {components: 5}
  - {components: 20}
  - {stickiness: 10000}
  - {scatter: 3}
tuned: {stickiness: 10000}
style: {order: 65, colour: "#b5838d", marker: "h", line: "--"}
