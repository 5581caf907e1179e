"""A fixed-size model's frames keep the input's detail and colour, where those still hold."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmvidpred.analysis.ghosts import remains
from mmvidpred.apis import VideoPredictionInferencer
from mmvidpred.apis.detail import InputDetail
from mmvidpred.io.pixels import fit, to_tensor


def scene(frames, height=180, width=240, noise=0):
    rng = np.random.default_rng(0)
    coarse = fit(rng.integers(90, 200, (6, 8, 3), np.uint8), (height, width), 3)
    picture = (
        coarse + 40 * cv2.GaussianBlur(rng.normal(size=(height, width, 1)), (0, 0), 0.7)[..., None]
    )
    return (picture + rng.normal(0, noise, (frames, *picture.shape))).clip(0, 255).astype(np.uint8)


def psnr(first, second):
    return 10 * np.log10(255**2 / (np.square(first - second.astype(float)).mean() + 1e-6))


@pytest.fixture(scope='module')
def grey_model():
    inferencer = VideoPredictionInferencer('seenet_kth_subset')
    return lambda clip, **options: inferencer(clip, horizon=5, **options)['predictions'][0]


@pytest.mark.parametrize(('noise', 'least'), [(0, 60), (3, 35), (8, 29)])
def test_a_still_scene_stays_sharp_and_in_colour(grey_model, noise, least):
    assert psnr(grey_model(scene(10, noise=noise)), scene(5)) > least


@pytest.mark.parametrize('speed', [4, 9])
def test_a_moving_thing_leaves_no_more_behind_than_without_detail(grey_model, speed):
    clip = scene(15)
    for step, frame in enumerate(clip):
        frame[60:120, 20 + speed * step :][:, :30] = (60, 0, 10)
    context, truth = clip[:10], clip[10:]
    plain, detailed = grey_model(context, detail=False).repeat(3, 3), grey_model(context)
    assert psnr(detailed, truth) > psnr(plain, truth) + 1

    def ghost(frames):
        kept, whole = remains(*(to_tensor(each)[None] for each in (context, truth, frames)))[0]
        return kept / whole

    assert ghost(detailed) < ghost(plain) + 0.01


def test_fine_texture_that_slides_is_not_put_back():
    wide = scene(1, width=260)[0]
    frames = [wide[:, shift:][:, :240] for shift in (0, 3, 6, 9)]
    predicted = fit(frames[-1], (32, 32), 3)
    restored = InputDetail(frames[:-1], (32, 32), 3).restore(predicted, 1)
    enlarged = fit(predicted, (180, 240), 3)
    assert psnr(restored, frames[-1]) > psnr(enlarged, frames[-1]) - 0.5  # stale texture costs 3 dB


@given(st.integers(1, 90), st.integers(1, 90), st.sampled_from([1, 3]), st.sampled_from([1, 3]))
def test_a_still_input_comes_back_whatever_the_model_paints(height, width, own, channels):
    rng = np.random.default_rng(0)
    frame, painted = (
        rng.integers(256, size=s, dtype=np.uint8)
        for s in [(height, width, own), (32, 32, channels)]
    )
    restored = InputDetail([frame] * 3, (32, 32), channels).restore(painted, 500)
    assert restored.shape == frame.shape and np.abs(restored - frame.astype(int)).max() <= 1
