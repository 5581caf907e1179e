"""A swap of codes whose right answer is known, on generated digits."""

import numpy as np
import torch
from torch import Tensor

from mmvidpred.analysis.codes import BATCH
from mmvidpred.datasets.bouncing import BouncingDigits, bounce
from mmvidpred.io.pixels import to_tensor
from mmvidpred.models import DisentangledPredictor

SWAP_STEPS = 5


def swap_clips(digits: BouncingDigits, count: int) -> list[Tensor]:
    """Clips a and b, whose different digits reach the same places on different headings, and
    a's digits on b's path."""
    rng, clips = np.random.default_rng(0), []
    for _ in range(count):
        place, earlier = rng.random((digits.digits, 2)), digits.clip.context - 1
        of_a, of_b = rng.integers(len(digits.images), size=(2, digits.digits))
        path_a, path_b = (
            np.concatenate(
                [
                    bounce(place, angle + np.pi, earlier)[::-1],
                    [place],
                    bounce(place, angle, SWAP_STEPS),
                ]
            )
            for angle in rng.random((2, digits.digits)) * 2 * np.pi
        )
        clips.append(
            [digits.draw(*each) for each in ((of_a, path_a), (of_b, path_b), (of_a, path_b))]
        )
    return [to_tensor(np.stack(each)) for each in zip(*clips, strict=True)]


@torch.no_grad()
def swap(model: DisentangledPredictor, a: Tensor, b: Tensor) -> Tensor:
    """The content of ``a``'s context, moved as ``b`` moves after its own."""
    seen, device, frames = model.clip.context, model.data_preprocessor.device, []
    for content, motion in zip(a.to(device).split(BATCH), b.to(device).split(BATCH), strict=True):
        codes = model.encode_motion(motion[:, :seen], motion[:, seen:])
        frames.append(model.render(content[:, :seen], codes).clamp(0, 1).cpu())
    return torch.cat(frames)


def swap_errors(
    model: DisentangledPredictor, digits: BouncingDigits, count: int
) -> dict[str, np.ndarray]:
    """Each swap's MSE, summed over a frame, from the right frames and from two wrong answers."""
    a, b, right = swap_clips(digits, count)
    swapped, answers = swap(model, a, b), {'the right frames': right, "b's frames": b}
    answers["a's own future"] = a
    return {
        name: (swapped - clips[:, -SWAP_STEPS:]).square().sum((2, 3, 4)).mean(1).numpy()
        for name, clips in answers.items()
    }
