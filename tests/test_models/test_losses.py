"""Each loss against its equation, on cases small enough to work by hand."""

from math import log

import pytest
import torch

from mmvidpred.models import losses

near = pytest.approx


def logit(*probabilities):
    return torch.tensor(probabilities).logit()[:, None]


def test_pixel_losses():
    prediction, target = torch.tensor([[[[0.0, 0.5], [1.0, 0.5]]]]), torch.full((1, 1, 2, 2), 0.5)
    assert losses.L1Loss()(prediction, target) == near(0.25)
    assert losses.MSELoss()(prediction, target) == near(0.125)
    assert losses.LogMSELoss(floor=0.125)(prediction, target) == near(log(2))
    by_pixel = (log(3) + log(3) + 0 + 0) / 4
    assert losses.LogMSELoss(0.125, patch=1)(prediction, target) == near((log(2) + by_pixel) / 2)
    # The steps down are 1 and 0, those across 0.5 and 0.5; the target has none.
    assert losses.GradientDifferenceLoss()(prediction, target) == near(0.5 + 0.5)


def test_adversarial_loss():
    loss, real, fake = losses.AdversarialLoss(), logit(0.8, 0.8), logit(0.3, 0.6)
    assert loss(real, fake) == near(-log(0.8) - (log(0.7) + log(0.4)) / 2)
    assert loss(real, fake, torch.tensor([True, False])) == near(-log(0.8) - log(0.7))
    assert loss(real, fake, torch.tensor([False, False])) == near(-log(0.8))
    assert loss.deceive(fake) == near(-(log(0.3) + log(0.6)) / 2)
    assert loss.confuse(real) == near(-log(0.8) - log(0.2))
    assert loss.confuse(logit(0.5)) == near(2 * log(2))
    smoothed = -0.9 * log(0.8) - 0.1 * log(0.2) - 0.1 * log(0.3) - 0.9 * log(0.7)
    assert losses.AdversarialLoss(smoothing=0.1)(real, logit(0.3)) == near(smoothed)


def test_consistency_loss():
    first = torch.tensor([[[0.0, 0.0]], [[0.3, 2.0]]])
    second = torch.tensor([[[0.3, 0.4]], [[0.0, 0.6]]])
    together = (0.25 + (0.09 + 1.96)) / 2
    apart = ((1 - 0.6) ** 2 + 0) / 2  # the distances across clips are 0.6 and 1.6
    loss = losses.ConsistencyLoss()
    assert loss(first, second, torch.tensor([1, 2])) == near((together + apart) / 2)
    assert loss(first, second, torch.tensor([1, 1])) == near(together / 2)


@pytest.mark.parametrize('order', [[1, 0], [0, 1]], ids=['swapped', 'identity is never used'])
def test_shuffle_loss(order):
    codes = logit(0.9, 0.2)[None]  # this critic answers with the first code
    value = losses.ShuffleLoss()(lambda sequence: sequence[:, 0], codes, torch.tensor([order]))
    assert value == near(-log(0.9) - log(1 - 0.2))
