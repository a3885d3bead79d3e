plus_choice:
  title: What each part of ETCICPlus earns when it chooses the number of states
  draw: [experiments.tables.accuracy]
  methods:
    - {method: etcic_plus, label: ETCICPlus (K chosen), estimator: {n_clusters: null}}
    - method: etcic_plus
      label: Without look-alikes by shape
      estimator: {settings: {_target_: etcic.plus.settings.Settings, shape_weight: 0}, n_clusters: null}
    - method: etcic_plus
      label: Without look-alikes by rhythm
      estimator: {settings: {_target_: etcic.plus.settings.Settings, likeness_weight: 0}, n_clusters: null}
    - method: etcic_plus
      label: Without the charge on switches
      estimator: {settings: {_target_: etcic.plus.settings.Settings, switch_charge: 0}, n_clusters: null}
    - method: etcic_plus
      label: Without splitting
      estimator: {settings: {_target_: etcic.plus.settings.Settings, prices: []}, n_clusters: null}
    - method: etcic_plus
      label: Without the penalty on recordings
      estimator: {settings: {_target_: etcic.plus.settings.Settings, recording_penalty: 0}, n_clusters: null}
    - method: etcic_plus
      label: Without velocities
      estimator: {settings: {_target_: etcic.plus.settings.Settings, velocity: 0}, n_clusters: null}
    - equal_blocks
  measures: [ami, covering, states]
  conditions:
    - {dataset: [tssb, keck, weiz, mocap], missing: none, trials: 1}
    - {dataset: [phone, legs], together: true, missing: none, trials: 1}
