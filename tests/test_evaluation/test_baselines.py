import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mmvidpred.evaluation.baselines import extrapolate_flow


def test_flow_extrapolation_continues_a_pan():
    wide = cv2.GaussianBlur(np.random.default_rng(0).random((64, 128), np.float32), (0, 0), 2)
    clip = np.stack([wide[None, :, 2 * step :][..., :96] for step in range(6)])
    inside = np.s_[..., 8:-8, 16:-16]
    error = np.abs(extrapolate_flow(clip[:2], 4) - clip[2:])[inside].mean()
    assert error < 0.1 * np.abs(clip[1] - clip[2:])[inside].mean()


@given(st.integers(1, 400), st.integers(1, 400), st.sampled_from([1, 3]))
def test_flow_extrapolation_keeps_a_still_scene_of_any_shape(height, width, channels):
    frame = np.random.default_rng(0).random((1, channels, height, width), np.float32)
    assert np.allclose(extrapolate_flow(frame.repeat(2, 0), 2), frame, atol=1e-3)
