occlusion:
  title: The same cells or joints hidden for 30-150 frames
  draw: [experiments.curves.accuracy_curves, experiments.tables.curve_points]
  methods: all
  conditions:
    - dataset: [keck, mocap]
      missing: occlusion
      rate: ${shared.rates}
      sequences: ${shared.curve_sequences}
