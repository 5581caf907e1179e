"""The parts that work on displacement codes, and that a short training makes the codes count."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from support import NO_LAYERS, build, tiny
from torch.utils.data import default_collate

from mmvidpred.apis import init_model
from mmvidpred.apis.running import train
from mmvidpred.datasets import DrawnDigits
from mmvidpred.models import Motion
from mmvidpred.models.backbones import CodeTracer, FlowEncoder, MatchingEncoder
from mmvidpred.models.displacement import SHIFT
from mmvidpred.models.heads.sliding import share_out, slide_windows


@given(st.integers(-20, 20), st.integers(-30, 30), st.floats(0.5, 2))
def test_one_shift_for_all_cells_moves_the_picture_however_it_is_shared(down, right, uncertainty):
    picture, claims = torch.rand(1, 2, 16, 24), 3 * torch.randn(1, 4, 16, 24)
    code = torch.tensor([down / 8, right / 8, uncertainty])[:, None, None].expand(1, 1, 3, 2, 3)
    deviation = 0.25 + np.log1p(np.exp(2 * uncertainty - 1.5))
    wide = np.pad(picture[0], ((0, 0), (64, 64), (64, 64)))
    blurred = ndimage.gaussian_filter(wide, (0, deviation, deviation), truncate=8)
    expected = blurred[:, 64 - down : 80 - down, 64 - right : 88 - right]
    np.testing.assert_allclose(
        slide_windows(share_out(picture, claims), code)[0], expected, atol=2e-3
    )


@torch.no_grad()
def test_matching_finds_a_shift_and_none_between_equal_frames():
    encoder, frame = MatchingEncoder(2, (64, 64), locality=0.1), torch.zeros(1, 1, 64, 64)
    frame[..., 24:32, 32:40] = 1
    frames = torch.stack([frame, frame.roll((8, -16), (2, 3))], dim=1)
    codes = encoder.relate(frame, frames)
    assert codes[0, 0, SHIFT].abs().max() < 1e-4
    assert codes[0, 1, SHIFT, 3, 4].tolist() == pytest.approx([1, -2], abs=0.3)
    torch.testing.assert_close(encoder(torch.cat([frame, frames[:, 1]], 1))[0], codes[:, 1])


@given(st.floats(-3, 3), st.floats(-3, 3))
@torch.no_grad()
def test_tracing_a_steady_flow_adds_it_up_in_either_direction(dx, dy):
    images = (torch.tensor([dx, dy]) / 8 + 0.5)[:, None, None].expand(3, 2, 32, 32)
    (codes,) = FlowEncoder((32, 32), flow_scale=4)(images)
    tracer, content = CodeTracer(codes.shape[1:], (2, 4, 4)), torch.rand(1, 2, 4, 4)
    for backwards, steps in ((True, [-2, -1, 0]), (False, [1, 2, 3])):
        shifts = tracer(codes[None], content, backwards)[0, :, SHIFT].mean((2, 3))
        expected = torch.tensor(steps)[:, None] * torch.tensor([dy, dx]) / 8
        torch.testing.assert_close(shifts, expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize('name', NO_LAYERS)
def test_training_predicts_from_the_context_alone(name):
    model, batch = build(name)
    model.pixel_loss.forward = lambda predicted, target: predicted
    other = model.prepare(replace(batch, future=batch.future.flip(0), flow=None))
    assert torch.equal(model.loss_predict(batch)['pixel'], model.loss_predict(other)['pixel'])


@pytest.mark.parametrize('name', NO_LAYERS)
def test_after_a_short_training_the_codes_vary_and_the_frames_depend_on_each(name, tmp_path):
    options = {'train_cfg.stages.finetune.iters': 40, 'train_dataloader.batch_size': 4}
    options |= {'train_dataloader.dataset.size': 48, 'model.size': 48, 'clip.size': 48}
    cfg = tiny(name, tmp_path, {**options, 'default_hooks.preview.clips': 0})
    cfg.val_cfg = cfg.val_dataloader = cfg.val_evaluator = None
    model, digits = (
        init_model(train(cfg)),
        DrawnDigits('val', context=4, horizon=3, size=48, digits=1),
    )
    clips = default_collate([digits[index] for index in range(16)])
    context, future = clips['inputs'] / 255, clips['gt_future'] / 255
    content, motion = model.encode_content(context), model.encode_motion(context, future)
    for code in (content[-1], motion.codes):
        assert code.std(dim=0).mean() > 0.02
        assert ((code.abs() - 1).abs() < 0.01).float().mean() < 0.2

    def decode(content, motion):
        return model.decode(content, motion, context[:, -1])

    own, other = decode(content, motion), decode(content, Motion(motion.codes.roll(1, 0)))
    assert (other - future).square().mean() > 1.3 * (own - future).square().mean()
    other = decode(replace(content, features=[*content[:-1], content[-1].roll(1, 0)]), motion)
    assert (other - own).abs().max() > 1 / 255


@pytest.mark.parametrize(
    ('name', 'objective', 'critic', 'term'),
    [
        (NO_LAYERS[0], 'critics', 'frame_critic', 'frame_critic'),
        (NO_LAYERS[0], 'critics', 'content_critic', 'content_critic'),
        (NO_LAYERS[0], 'critics', 'motion_critic', 'motion_critic'),
        (NO_LAYERS[1], 'motion', 'shuffle_critic', 'shuffle'),
    ],
)
def test_each_critic_can_beat_chance_on_codes_that_nothing_opposes(name, objective, critic, term):
    model, batch = build(name)
    model.requires_grad_(False)
    optimizer = torch.optim.Adam(getattr(model, critic).requires_grad_().parameters(), 1e-2)
    for _ in range(60):
        loss = getattr(model, f'loss_{objective}')(batch)[term]
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    assert loss < 1.2  # chance is 2 ln 2, or 1.386
