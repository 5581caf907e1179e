import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from mmvidpred.datasets import GeneratedScenes
from mmvidpred.models.camera import affine_flow, fit_camera
from mmvidpred.models.flow.coarse import GRID_MULTIPLE, MOST_CELLS, grid_size
from mmvidpred.models.losses import ContrastLoss, SSIMLoss
from mmvidpred.models.sampling import sample_bicubic, splat

seeds = st.integers(0, 2**31)


@given(seeds)
def test_splatting_moves_values_and_loses_none(seed):
    torch.manual_seed(seed)
    values, shift = torch.zeros(1, 1, 9, 9), 6 * torch.rand(2) - 3
    values[..., 4, 4] = 2
    landed = splat(values, shift[None, :, None, None].expand(1, 2, 9, 9))[0, 0]
    centre = [landed.sum(axis) @ torch.arange(9.0) / 2 for axis in (0, 1)]
    assert landed.sum() == pytest.approx(2, abs=1e-5)
    assert centre == pytest.approx((4 + shift).tolist(), abs=1e-4)


@given(seeds)
def test_prediction_samples_as_training_does(seed):
    torch.manual_seed(seed)
    images, (xs, ys) = torch.rand(2, 3, 12, 12), 2 + 7 * torch.rand(2, 2, 12, 12)
    trained = sample_bicubic(images, xs.clone().requires_grad_(), ys)
    assert (sample_bicubic(images, xs, ys) - trained).abs().max() < 1 / 255


@given(seeds)
def test_the_camera_is_found_behind_a_moving_thing(seed):
    torch.manual_seed(seed)
    camera = torch.rand(1, 1, 2, 3) - 0.5
    flow = affine_flow(camera, (32, 40))
    flow[..., 8:20, 10:24] += 3
    assert (fit_camera(flow, torch.rand(1, 1, 3, 32, 40)) - camera).abs().max() < 0.01


@given(st.integers(16, 4000), st.integers(16, 4000))
def test_the_grid_suits_the_network_and_stays_small(height, width):
    rows, columns = grid_size((height, width))
    assert rows % GRID_MULTIPLE == columns % GRID_MULTIPLE == 0
    assert rows * columns < 1.6 * MOST_CELLS


def test_contrast_forgives_a_shift_and_ssim_does_not():
    frame = torch.rand(1, 1, 3, 64, 64)
    shifted, flat = frame.roll(1, -1), torch.full_like(frame, 0.5)
    assert ContrastLoss()(shifted, frame) < ContrastLoss()(flat, frame) / 20
    assert SSIMLoss()(frame, frame) == 0
    assert SSIMLoss()(shifted, frame) > 0.8


def test_training_scenes_are_new_and_test_scenes_are_fixed():
    train, test = (
        GeneratedScenes(split, context=2, horizon=1, size=(48, 64), channels=3)
        for split in ('train', 'test')
    )
    assert np.array_equal(train[0, 1]['inputs'], train[0, 1]['inputs'])
    assert not np.array_equal(train[0, 1]['inputs'], train[0, 2]['inputs'])
    assert np.array_equal(test[0, 1]['inputs'], test[0, 2]['inputs'])
    assert not np.array_equal(test[1]['inputs'], train[1]['inputs'])
