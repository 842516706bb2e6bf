import numpy as np
import pytest

import arde
from arde.core.calibration import fit_calibration
from arde.core.debias import debias, decide, proximity_weights
from arde.core.position import position_bias

NORMAL, CONTEXT = np.array([0.98, 0.01, 0.01]), np.array([0.92, 0.06, 0.02])


def test_the_papers_worked_case():
    assert debias(NORMAL, CONTEXT, 1.5) == pytest.approx([-0.40, -0.08, -0.02])


@pytest.mark.parametrize(("lambda_", "expected"), [(1.5, "negative"), (0, "positive")])
def test_the_worked_case_end_to_end(lambda_, expected):
    nlp = arde.from_function(
        lambda asked: [NORMAL if span else CONTEXT for _, span in asked], lambda_=lambda_
    )
    document = nlp("The soup.", aspects=["soup"])
    [aspect] = document.aspects
    assert aspect.sentiment == expected
    assert aspect.confidence == aspect.normal[expected]  # a probability, never the score
    assert list(aspect.context.values()) == pytest.approx(CONTEXT)
    assert not document.calibrated


def test_equal_views_keep_their_answer_when_they_cancel():
    both = np.array([[0.1, 0.2, 0.7]])
    assert decide(both, both, 1.0).tolist() == [2]


def test_proximity_weights_are_flat_inside_the_aspect():
    assert proximity_weights(5, 1, 3) == pytest.approx(np.array([4, 5, 5, 4, 3]) / 5)


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        (2, 4, [2 / 4, 3 / 4, 1 / 4, 1 / 4, 3 / 4, 2 / 4]),
        (0, 1, [1 / 5, 4 / 5, 3 / 5, 2 / 5, 1 / 5, 0]),
        (5, 6, [0, 1 / 5, 2 / 5, 3 / 5, 4 / 5, 1 / 5]),
        (0, 6, [1] * 6),
    ],
)
def test_position_bias_follows_the_formula_and_is_zero_over_padding(start, end, expected):
    assert position_bias(np.arange(8), start, end, 6) == pytest.approx([*expected, 0, 0])


def test_calibration_recovers_the_true_chance():
    rng = np.random.default_rng(0)
    claimed = rng.uniform(0.4, 0.999, 20_000)
    odds = np.sqrt(claimed / (1 - claimed))
    calibration = fit_calibration(claimed, rng.random(len(claimed)) < odds / (1 + odds))
    assert (calibration.slope, calibration.intercept) == pytest.approx((0.5, 0), abs=0.05)
    assert fit_calibration(claimed[:10], np.ones(10)) is None
