defaults:
  - dataset: demo
  - missing: mar
  - method: etcic
  - override hydra/job_logging: disabled
  - _self_

rate: 0.1  # the share hidden, in [0, 1)
joints: 1  # for missing=joint
temporal: true  # ETC-IC's temporal term
together: false  # one model for all the recordings of the data set
trials: 5
sequences: null  # the first so many; null for all
seed: 0
jobs: 1  # processes; -1 is one per core
out: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S}  # name an earlier folder to resume or add to it

hydra:
  output_subdir: null
  run:
    dir: .
  sweep:
    dir: ${out}
    subdir: .
  hydra_logging:
    loggers:
      fontTools: {level: WARNING}  # it would log each glyph of the PDF that ends a sweep
  callbacks:
    table:
      _target_: experiments.report.ReportAfterSweep
