fig1:
  title: HOG features with entries (MAR) or whole cells (MNAR) missing
  draw: [experiments.curves.accuracy_curves, experiments.tables.curve_points]
  methods: all
  conditions:
    - dataset: [weiz, mad, keck, ut]
      missing: [mar, mnar]
      rate: ${shared.rates}
      sequences: ${shared.curve_sequences}
