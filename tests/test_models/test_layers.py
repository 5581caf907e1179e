"""Tracking layers, and sliding them."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, stats
from support import build, tensors, tiny

from mmvidpred.apis import init_model
from mmvidpred.apis.running import train
from mmvidpred.errors import UserError
from mmvidpred.models import LayerTracker
from mmvidpred.models.heads.layered import slide
from mmvidpred.models.losses import PathLoss

SIZE = torch.tensor([64, 96])
steps = st.tuples(st.integers(-2, 2), st.sampled_from([-3, -2, 2, 3]))


def scene(paths, ground=0.5, contrast=0.4, channels=1):
    """Textured squares at places ``K T 2`` on faintly textured ground, as ``1 T C H W``."""
    frames = (ground + 0.02 * torch.rand(channels, *SIZE)).repeat(paths.shape[1], 1, 1, 1)
    for path in paths:
        square = ground + contrast * (0.3 + 0.7 * torch.rand(channels, 9, 9))
        for frame, (top, left) in zip(frames, path.tolist(), strict=True):
            frame[:, top : top + 9, left : left + 9] = square
    return frames[None]


def straight(start, step, length=10):
    return torch.tensor(start) + torch.arange(length)[:, None] * torch.tensor(step)


def in_pixels(paths):
    return (paths[0] * SIZE).round().long().transpose(0, 1)


@given(steps, st.sampled_from([-0.4, 0.4]), st.sampled_from([1, 3]))
def test_finds_a_path_and_follows_it_on(step, contrast, channels):
    truth = straight((28, 44), step)[None]
    frames, tracker = scene(truth, contrast=contrast, channels=channels), LayerTracker()
    layers = tracker(frames[:, :6])
    found = torch.cat([layers.paths, tracker.onwards(layers, frames[:, 6:])], dim=1)
    assert torch.equal(in_pixels(found), truth - truth[:, 5:6])
    assert (layers.background - 0.5).abs().max() < 0.05  # nothing of the square is left


def test_tells_apart_two_things_that_cross_and_turn():
    turning = torch.cat([straight((20, 30), (1, 4), 6), straight((26, 46), (1, -4), 4)])
    truth = torch.stack([turning, straight((40, 50), (-3, -2))])
    found = in_pixels(LayerTracker(layers=2)(scene(truth)).paths).tolist()
    assert sorted(found) == sorted((truth - truth[:, -1:]).tolist())


@pytest.mark.parametrize('level', [0.0, 0.3, 1.0])
def test_a_still_clip_has_no_layer(level):
    frames = (level * torch.rand(1, 1, 3, 32, 32)).expand(-1, 5, -1, -1, -1)
    layers = LayerTracker(layers=2)(frames)
    assert not layers.paths.any()
    assert layers.foregrounds.abs().max() < 1e-6
    torch.testing.assert_close(layers.background, frames[:, 0])


@given(st.integers(-40, 40), st.integers(-60, 60), st.floats(0.7, 3), st.floats(0.7, 3))
def test_sliding_is_a_shift_and_a_blur(down, right, spread_down, spread_right):
    planes = torch.rand(1, 1, 2, 16, 24)
    path = torch.tensor([down, right, spread_down, spread_right]) / torch.tensor([16, 24] * 2)
    wide = np.pad(planes[0, 0], ((0, 0), (64, 64), (96, 96)))
    blurred = ndimage.gaussian_filter(wide, (0, spread_down, spread_right), truncate=8)
    expected = blurred[:, 64 - down : 80 - down, 96 - right : 120 - right]
    np.testing.assert_allclose(slide(planes, path[None, None])[0, 0], expected, atol=2e-3)


def test_a_sure_path_between_two_pixels_loses_nothing():
    dot = torch.zeros(1, 1, 1, 16, 16)
    dot[..., 4, 4] = 1
    moved = slide(dot, torch.tensor([[[2.5, 0, 0.25, 0.25]]]) / 16)[0, 0, 0]
    assert moved[6:8, 4].tolist() == pytest.approx([0.5, 0.5], abs=1e-3)


def test_path_loss_is_students_t():
    mean, scale, tracked = torch.randn(5, 2), torch.rand(5, 2) + 0.1, torch.randn(5, 2)
    expected = stats.t.logpdf(0, 3) - stats.t.logpdf(tracked, 3, mean, scale).mean()
    assert PathLoss()(torch.cat([mean, scale], 1), tracked) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize('method', ['msnet', 'seenet'])
def test_training_forecasts_from_the_context_alone(method):
    model, batch = build(method, {'model.targets': 3})
    model.pixel_loss.forward = lambda predicted, target: predicted
    other = model.prepare(replace(batch, future=batch.future.flip(0), flow=None))
    assert not torch.equal(batch.paths, other.paths)
    assert torch.equal(model.loss_joint(batch)['pixel'], model.loss_joint(other)['pixel'])


def test_a_diverged_code_gives_a_loss_that_says_so():
    model, batch = build('msnet')
    model.lstm.register_forward_hook(lambda module, args, output: output * float('nan'))
    loss = model.loss_joint(batch)['pixel']
    loss.backward()  # must not crash the process
    assert loss.isnan()


@torch.no_grad()
def test_a_prediction_is_its_codes_rendered():
    model, batch = build('msnet')
    motion = model.forecast_motion(model._forecast(batch), batch.seen)
    rendered = model.render(batch.context, motion).clamp(0, 1)
    torch.testing.assert_close(rendered, model.rollout(batch.context, 3))
    true = model.encode_motion(batch.context, batch.future)
    assert (true.codes.shape, true.paths.shape) == (motion.codes.shape, motion.paths.shape)


@pytest.mark.parametrize('method', ['simvp', 'drnet'])
def test_one_setting_gives_a_baseline_layers(method, trained, tmp_path):
    weights = train(tiny(method, tmp_path, {'model.tracker': dict(type='LayerTracker')}))
    added = {
        name.split('.')[0] for name in tensors(weights).keys() - tensors(trained(method)).keys()
    }
    assert added == {'path_lstm', 'compositor'}
    model = init_model(weights)
    assert model.path_lstm.out.weight.any() and model.compositor.network[-1].weight.any()
    clip = torch.zeros(1, 5, 1, 32, 32)
    for time in range(5):
        clip[0, time, 0, 10:16, 2 * time : 2 * time + 6] = 1
    assert model.rollout(clip[:, :4], 1)[clip[:, 4:] == 1].mean() > 0.7


@pytest.mark.parametrize(
    ('options', 'message'),
    [
        ({'model.tracker': None}, 'set both or neither'),
        ({'model.path_lstm': None}, 'needs model.path_lstm'),
        ({'model.generator.type': 'WarpingGenerator'}, 'set both or neither'),
    ],
)
def test_half_a_switch_is_refused(options, message):
    with pytest.raises(UserError, match=message):
        build('msnet', options)
