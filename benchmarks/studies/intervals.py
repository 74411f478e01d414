"""A figure and its 95% interval."""

import numpy as np
from numpy.typing import ArrayLike

from dragoman.evaluation.scores import Estimate

_STUDENT_T = {2: 12.706, 3: 4.303, 4: 3.182, 5: 2.776}  # By the number of seeds.


def over_seeds(values: ArrayLike) -> Estimate:
    """Where the mean of endless seeds is likely to lie, given these few."""
    values = np.asarray(values, float)
    mean, margin = values.mean(), _STUDENT_T[len(values)] * values.std(ddof=1) / np.sqrt(len(values))
    return Estimate(mean, mean - margin, mean + margin)


def each_over_seeds(values: ArrayLike) -> list[Estimate]:
    """For each column of [seeds, columns]."""
    return [over_seeds(column) for column in np.transpose(values)]


def shown(estimate: Estimate, form: str = ".1f") -> str:
    value, low, high = (format(number, form).replace("-", "−") for number in estimate)
    return f"{value} [{low}, {high}]"
