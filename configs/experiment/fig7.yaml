fig7:
  title: Frames given the wrong action
  draw: [experiments.confusions.confused_pairs]
  pictures: experiments.illustrations.wrong_frames
  traced: true
  methods: [etcic, etcic_paper, etcic_plus, equal_blocks]
  conditions:
    - {dataset: weiz, missing: mar, rate: 0.1, trials: 1}
  actions: [bend, jack, jump, pjump, run, side, skip, walk, wave1, wave2]
  also_show: [jack / jump]
