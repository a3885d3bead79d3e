plus_ablation:
  title: What each part of ETCICPlus earns, with the number of states given
  draw: [experiments.tables.suites]
  methods:
    - etcic_plus
    - method: etcic_plus
      label: Without the jump cue
      estimator: {settings: {_target_: etcic.plus.settings.Settings, jump_weight: 0}}
    - method: etcic_plus
      label: Without the change cue
      estimator: {settings: {_target_: etcic.plus.settings.Settings, change_weight: 0}}
    - method: etcic_plus
      label: Without the prior on lengths
      estimator: {settings: {_target_: etcic.plus.settings.Settings, duration_weight: 0}}
    - method: etcic_plus
      label: Without velocities
      estimator: {settings: {_target_: etcic.plus.settings.Settings, velocity: 0}}
    - method: etcic_plus
      label: Without filling from prototypes
      estimator: {settings: {_target_: etcic.plus.settings.Settings, fill_rounds: 0}}
    - method: etcic_plus
      label: Grouping by place as much as by motion
      estimator: {settings: {_target_: etcic.plus.settings.Settings, mean_share: 1}}
    - method: etcic_plus
      label: Without the rhythm gain
      estimator: {settings: {_target_: etcic.plus.settings.Settings, rhythm_weight: 0}}
    - method: etcic_plus
      label: Without the pose gain
      estimator: {settings: {_target_: etcic.plus.settings.Settings, pose_weight: 0}}
    - method: etcic_plus
      label: Choosing the number of states
      estimator: {n_clusters: null}
    - equal_blocks
  conditions:
    - ${shared.standard}
    - {suite: occluded, dataset: [weiz, mocap], missing: occlusion, rate: 0.5, trials: 1}
    - {suite: seamless, dataset: [seamless_weiz, seamless_ut], missing: mar, rate: 0.1, trials: 1}
    - {suite: repeats, dataset: repeats, missing: mar, rate: 0.1, trials: 1}
    - {suite: sensors, dataset: sensors, missing: mar, rate: 0.1, trials: 1}
  trials: 1
