fig3:
  title: Motion capture with joints missing
  draw: [experiments.curves.accuracy_curves, experiments.tables.curve_points]
  methods: all
  conditions:
    - dataset: mocap
      missing: joint
      joints: [0, 1, 2, 3]
      sequences: ${shared.curve_sequences}
  pictures: experiments.illustrations.skeletons
