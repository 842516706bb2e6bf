import pytest
from support import ROOT

import arde
from arde.evaluation.audit import audit

REVIEWS = ["The soup was tasty.", "The chef was rude."]


def leaking(share):
    """A classifier that mixes the aspect's own sentiment with that of the added clauses."""

    def predict(questions):
        for text, span in questions:
            own = 0.9 if "tasty" in text else 0.1
            context = 1 - own if " but " in text else 0.5
            positive = (1 - share) * own + share * context if span else context
            yield [positive, 0, 1 - positive]

    return predict


@pytest.mark.parametrize(
    ("share", "lambda_", "rates"), [(0, 0, (0, 0)), (0.6, 0, (1, 1)), (0.6, 0.6, (1, 0))]
)
def test_flips_follow_the_leak_and_arde_removes_it(share, lambda_, rates):
    nlp = arde.from_function(leaking(share), lambda_=lambda_)
    result = audit(nlp, list(nlp.pipe(REVIEWS)), lambda done: None)
    assert (result["n"], result["flip_rate_without_arde"], result["flip_rate"]) == (4, *rates)
    assert len(result["worst"]) == 4 * rates[1]
    assert all(flip["term"] in ("soup", "chef") for flip in result["worst"])


@pytest.mark.weights
def test_the_command(cli, tmp_path):
    outcome = cli("audit", ROOT / "examples" / "reviews.csv", "--sample", 10, "--lambda", 0.5)
    assert "from 10 reviews" in outcome.out
    assert "flip at λ = 0.5" in outcome.out
    (tmp_path / "a.txt").write_text("Hello.")
    cli("audit", tmp_path / "a.txt").refused("No positive or negative aspect")
