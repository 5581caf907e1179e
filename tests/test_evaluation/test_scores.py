import json

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from skimage import data, metrics

from mmvidpred.errors import UserError
from mmvidpred.evaluation import FrameMetrics, score_frames
from mmvidpred.evaluation.report import format_report

SKIMAGE = {
    'gaussian': dict(gaussian_weights=True, sigma=1.5, use_sample_covariance=False, data_range=1),
    'openstl': dict(data_range=2),
}


def frames(seed, shape):
    return np.random.default_rng(seed).random(shape, np.float32)


@given(
    st.integers(0, 999), st.sampled_from([1, 3]), st.integers(16, 40), st.sampled_from([*SKIMAGE])
)
def test_scores_equal_scikit_image(seed, channels, width, variant):
    truth = frames(seed, (2, channels, 20, width))
    prediction = 0.7 * truth + 0.3 * frames(seed + 1, truth.shape)
    scores = score_frames(prediction, truth, variant)
    for (psnr, ssim, mse, mae), x, y in zip(scores.T, prediction, truth, strict=True):
        expected = metrics.structural_similarity(x, y, channel_axis=0, **SKIMAGE[variant])
        assert ssim == pytest.approx(expected, abs=1e-5)
        assert psnr == pytest.approx(metrics.peak_signal_noise_ratio(y, x, data_range=1), abs=1e-4)
        assert mse == pytest.approx(metrics.mean_squared_error(x, y) * x.size, rel=1e-5)
        assert mae == pytest.approx(np.abs(x - y).sum(), rel=1e-5)


@pytest.mark.parametrize(('variant', 'expected'), [('gaussian', 0.5745), ('openstl', 0.6808)])
def test_reference_picture(variant, expected):
    picture = (data.camera()[None, None, ::4, ::4] / 255).astype(np.float32)
    psnr, ssim, *_ = score_frames(np.roll(picture, 1, -1), picture, variant)[:, 0]
    assert (psnr, ssim) == (pytest.approx(18.449, abs=1e-3), pytest.approx(expected, abs=1e-4))


@pytest.mark.parametrize('variant', SKIMAGE)
@pytest.mark.parametrize('level', [0, 1])
def test_identical_frames_score_perfectly(variant, level):
    truth = level * frames(0, (1, 1, 16, 16))
    assert score_frames(truth, truth, variant)[:, 0].tolist() == [100, 1, 0, 0]


def sample(level):
    context = torch.stack([torch.full((1, 16, 16), 0.1), torch.full((1, 16, 16), 0.3)])
    truth = torch.full((2, 1, 16, 16), 0.5)
    return dict(context=context, gt_future=truth, pred_future=torch.full_like(truth, level))


def test_report_by_hand(tmp_path):
    metric = FrameMetrics(out_file=tmp_path / 'm.json')
    metric.dataset_meta = dict(complete=False, problems={'a': 'missing'})
    metric.process(None, [sample(0.4), sample(7.0)])  # the second is clamped to 1
    assert all(scores.size == 5 * 4 * 2 for scores, *_ in metric.results)  # no frames are kept
    metric.evaluate(2)
    report = json.loads((tmp_path / 'm.json').read_text())
    assert report['clips'] == 2
    assert report['per_frame']['mse'] == pytest.approx([256 * (0.01 + 0.25) / 2] * 2)
    assert report['psnr'] == pytest.approx((20 + 6.0206) / 2, abs=1e-3)
    errors = {name: scores['mae'] / 256 for name, scores in report['baselines'].items()}
    assert errors == pytest.approx(
        dict(copy_last=0.2, context_mean=0.3, black=0.5, flow_extrapolation=0.2)
    )
    assert 'INCOMPLETE' in format_report(report)
    assert 'MSE (frame sum)' in format_report(report)


def test_non_finite_predictions_get_no_score():
    metric = FrameMetrics()
    metric.process(None, [sample(float('nan'))])
    with pytest.raises(UserError, match='non-finite'):
        metric.evaluate(1)
