video:
  title: Video with pixels (MAR) or 20 x 20 blocks (MNAR) missing
  draw: [experiments.curves.accuracy_curves, experiments.tables.curve_points]
  methods: all
  conditions:
    - dataset: [weiz_video, ut_video]
      missing: [mar, mnar]
      rate: ${shared.rates}
      sequences: ${shared.curve_sequences}
