fig2:
  title: Whole frames lost, singly or in runs of ten, then interpolated
  draw: [experiments.curves.accuracy_curves, experiments.tables.curve_points]
  methods: all
  conditions:
    - dataset: keck
      missing: [frame_mar, frame_mnar]
      rate: ${shared.rates}
      sequences: ${shared.curve_sequences}
