import cv2
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from mmvidpred import datasets
from mmvidpred.io.pixels import to_tensor
from mmvidpred.models.blocks import warp

TRANSFORMS = [
    datasets.RandomFlip(prob=1),
    datasets.RandomZoom(min_scale=0.6),
    datasets.RandomSlide(prob=1, max_speed=0.04),
    datasets.RandomLighting(invert=0.5),
]


@pytest.mark.parametrize('transform', TRANSFORMS, ids=lambda t: type(t).__name__)
@given(st.integers(0, 999), st.sampled_from([1, 3]))
def test_flow_still_leads_from_each_frame_to_the_next(transform, seed, channels):
    np.random.seed(seed)
    noise = np.random.randint(60, 200, (8, 12, channels)).astype(np.uint8)
    picture = np.atleast_3d(cv2.resize(noise, (96, 64), interpolation=cv2.INTER_CUBIC))
    frames = np.stack([np.roll(picture, (t, 3 * t), (0, 1)) for t in range(3)])
    flow = torch.tensor([3.0, 1.0])[:, None, None].repeat(2, 1, 64, 96).half()

    results = transform(dict(frames=frames.copy(), flow=flow))
    assert results['frames'].shape == frames.shape
    after = to_tensor(results['frames'])
    error = warp(after[1:], results['flow'][:, None])[:, 0] - after[:-1]
    assert error[..., 12:-12, 20:-20].abs().mean() < 0.003


@given(st.integers(0, 999), st.sampled_from([1, 3]))
def test_a_passerby_moves_as_its_flow_says(seed, channels):
    np.random.seed(seed)
    still = np.full((6, 48, 64, channels), 100, np.uint8)
    results = datasets.RandomPasserby(prob=1)(dict(frames=still, flow=torch.zeros(5, 2, 48, 64)))
    assert (still == 100).all()  # which may be a cache's own memory
    frames = to_tensor(results['frames'])
    inside = (slice(None), slice(None), slice(3, -3), slice(3, -3))
    shape = (frames[:-1] != 100 / 255)[inside]
    error = warp(frames[1:], results['flow'][:, None])[:, 0] - frames[:-1]
    assert (error[inside][shape].abs() < 1e-3).all()
    assert (results['frames'] != 100).any()


def test_sampler_seeks_and_ranks_take_turns():
    def draws(count, position=0, rank=0, world_size=1):
        sampler = datasets.SeekableSampler(range(7))
        sampler.rank, sampler.world_size = rank, world_size
        sampler.seek(position, seed=3)
        return [draw for draw, _ in zip(sampler, range(count), strict=False)]

    whole = draws(30)
    assert sorted(index for index, _ in whole[7:14]) == list(range(7))
    assert len({seed for _, seed in whole}) == 30
    assert draws(10, position=20) == whole[20:]
    assert draws(5, position=15, rank=1, world_size=3) == whole[16::3]
    assert len(draws(2, position=10**15)) == 2  # at once
