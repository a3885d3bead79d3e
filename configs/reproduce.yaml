defaults:
  - experiment: all
  - override hydra/job_logging: disabled
  - _self_

trials: 5
seed: 0
methods: all  # fit only these: a name or [a,b]; tables and figures still show every method
show: all  # fit and draw only these, and equal blocks
reference: null  # the method that the others are tested against; null for each table's first
fit: true  # false redraws from the stored runs, without the data
draw: true
prune: false  # delete stored runs that no experiment asks for
quick: false  # one short sequence, one trial, two rates; written to OUT/quick
jobs: -1  # processes; -1 is one per core
out: null  # results, or outputs for a quick run
committed: null  # whether to reuse the runs that come with etcic; null does unless `out` is given
sweep: null  # a folder of run.py: make its table and sensitivity plot, and nothing else

# Shared by the files of experiment/.
shared:
  rates: [0, 0.1, 0.3, 0.5, 0.7, 0.9]
  curve_sequences: 4  # null for all
  datasets: [keck, weiz, mad, ut, mocap]
  standard: {suite: standard, dataset: "${shared.datasets}", missing: mar, rate: 0.1}
  odd: {dataset: "${shared.datasets}", missing: mar, rate: 0.1, half: odd, sequences: 3, trials: 1}
  even: {dataset: "${shared.datasets}", missing: mar, rate: 0.1, half: even, trials: 1}
  suites:
    - ${shared.standard}
    - {suite: sparse, dataset: "${shared.datasets}", missing: mar, rate: 0.9, trials: 1}
    - {suite: occluded, dataset: "${shared.datasets}", missing: occlusion, rate: 0.5, trials: 1}
    - {suite: gaps, dataset: "${shared.datasets}", missing: gaps, rate: 0.3, trials: 1}
    - suite: seamless
      dataset: [seamless_keck, seamless_weiz, seamless_mad, seamless_ut]
      missing: mar
      rate: 0.1
      trials: 1
    - {suite: repeats, dataset: repeats, missing: mar, rate: 0.1, trials: 1}
    - {suite: sensors, dataset: sensors, missing: mar, rate: 0.1, trials: 1}

hydra:
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: multirun/${now:%Y-%m-%d}/${now:%H-%M-%S}
    subdir: .
