"""A whole data set as one sequence, so that one model must serve all its recordings."""

import numpy as np

from data_prep.sequence import Dataset, Sequence
from etcic.errors import InputError


def load(dataset: Dataset) -> Dataset:
    """Its one sequence has `parts`, and numbers each action alike in all of them."""
    name = f"all_{len(dataset)}"

    def build(_: int) -> Sequence:
        recordings = list(dataset)
        first = recordings[0]
        for each in recordings:
            if not each.actions:
                raise InputError(
                    f"The labels of {each.name} are not named, so they cannot be compared with "
                    "those of other recordings; leave out together=true"
                )
            if each.values.shape[1] != first.values.shape[1]:
                raise InputError(
                    f"{each.name} has {each.values.shape[1]} features and {first.name} has "
                    f"{first.values.shape[1]}; leave out together=true"
                )
        actions = tuple(dict.fromkeys(action for each in recordings for action in each.actions))
        # The last entry keeps -1 unlabelled.
        labels = [np.r_[[*map(actions.index, x.actions)], -1][x.labels] for x in recordings]
        parts = np.repeat(np.arange(len(labels)), [*map(len, labels)])
        values = np.concatenate([each.values for each in recordings])
        return Sequence(
            name,
            values,
            np.concatenate(labels),
            first.groups,
            first.kind,
            actions=actions,
            parts=parts,
        )

    return Dataset([name], build, checksum=dataset.checksum)
