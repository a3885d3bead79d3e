"""The tuned constants of ETCICPlus."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """One setting serves all data, and is saved with a model. See docs/model.md."""

    # Views
    span: float = 0.5  # seconds that a description of the rhythm covers, or half a cycle if more
    column_ratio: float = 3.0  # no column spreads this many times more, or less, than the median
    fill_rounds: int = 2  # of filling long gaps from prototypes
    dimensions: int = 24
    velocity: float = 0.7  # spread of the pose's velocities, relative to that of its positions
    least_spread: float = 0.2  # descriptions that vary less than this are not scaled up
    recording_penalty: float = 4.0  # on directions in which recordings differ as wholes
    ridge: float = 0.3  # added to each covariance: the thickness of a state's subspace

    # Proposals
    jump_weight: float = 0.45
    change_weight: float = 0.18
    mean_share: float = 0.0  # how much a segment's place counts when grouping by shape
    prices: tuple[float, ...] = (0.6, 2.5, 8.0)  # of a switch while splitting, in nats times spans

    # The score
    shape_weight: float = 0.7
    likeness_weight: float = 0.33
    pose_weight: float = 0.14
    rhythm_weight: float = 0.12
    duration_weight: float = 0.12  # a third of it steers the cuts
    switch_charge: float = 2.0
    state_charge: float = 0.025
    slack: float = 0.02  # of score, that is given up for fewer states
    least_contrast: float = 10.0  # between states of no pattern, over that within a segment

    # Teaching
    lesson_price: float = 0.011  # of a switch, in nats times spans, if lessons last one span

    # Labelling
    switch_share: float = 0.35  # price of a switch, as a share of the gain of an average segment
    doubt: float = 0.15  # taken off the confidence in a state that look-alikes do not bear out
    novelty: float = 3.0  # times a state's usual misfit, from which a stretch is unlike it
