"""PSNR, SSIM, MSE and MAE of single frames."""

import cv2
import numpy as np

from mmvidpred.errors import check_names

SCORES = ('psnr', 'ssim', 'mse', 'mae')
ALL_SCORES = (*SCORES, 'lpips')  # which is taken only when asked for
MAX_PSNR = 100.0

# Name -> window, data range, variance correction.
SSIM_VARIANTS = {
    'gaussian': (cv2.getGaussianKernel(11, 1.5, cv2.CV_32F), 1.0, 1.0),
    # OpenSTL calls an old scikit-image, which took floats to span -1…1.
    'openstl': (np.full((7, 1), 1 / 7, np.float32), 2.0, 49 / 48),
}


def ssim(prediction: np.ndarray, truth: np.ndarray, variant: str = 'gaussian') -> float:
    """SSIM of two float32 ``C H W`` frames in 0–1, over windows that lie wholly inside.

    Written in the frames' sum and difference, it needs four filters in place of five, and
    equal frames give exactly 1.
    """
    window, data_range, correction = SSIM_VARIANTS[variant]
    height, width = truth.shape[1:]

    def moments(frame: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        stacked = frame.reshape(-1, width)  # windows across two channels are cropped below
        squared_mean = np.square(cv2.sepFilter2D(stacked, -1, window, window))
        return squared_mean, cv2.sepFilter2D(np.square(stacked), -1, window, window) - squared_mean

    mean_sum, variance_sum = moments(prediction + truth)
    mean_difference, variance_difference = moments(prediction - truth)
    mean_sum += 2 * (0.01 * data_range) ** 2
    variance_sum += 2 * (0.03 * data_range) ** 2 / correction
    similarity = (mean_sum - mean_difference) * (variance_sum - variance_difference)
    similarity /= (mean_sum + mean_difference) * (variance_sum + variance_difference)
    edge = len(window) // 2
    return float(similarity.reshape(-1, height, width)[:, edge:-edge, edge:-edge].mean())


def score_frames(
    prediction: np.ndarray, truth: np.ndarray, ssim_variant: str = 'gaussian'
) -> np.ndarray:
    """Score float32 ``T C H W`` frames in 0–1, giving one row of ``T`` for each of SCORES.

    MSE and MAE are summed over a frame's pixels and channels, as the field publishes them.
    PSNR uses the mean, and is capped at 100 dB.
    """
    check_names('SSIM variant', [ssim_variant], SSIM_VARIANTS)
    if prediction.shape != truth.shape:
        raise ValueError(f'predicted {prediction.shape}, but the truth is {truth.shape}')
    prediction = prediction.clip(0, 1)
    error = np.abs(prediction - truth).reshape(len(truth), -1)
    mse = np.square(error).sum(axis=1).astype(float)
    psnr = -10 * np.log10(np.maximum(mse / error.shape[1], 10 ** (-MAX_PSNR / 10)))
    similarity = [ssim(*pair, ssim_variant) for pair in zip(prediction, truth, strict=True)]
    return np.stack([psnr, similarity, mse, error.sum(axis=1)])
