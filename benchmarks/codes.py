"""Measure whether a model's own codes do the work, on validation clips.

python benchmarks/codes.py CONFIG WEIGHTS --data-root DIR
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from mmengine.registry import init_default_scope
from torch import Tensor

from mmvidpred import analysis
from mmvidpred.analysis.swapping import swap, swap_clips, swap_errors
from mmvidpred.apis import init_model
from mmvidpred.config import load_config
from mmvidpred.datasets.bouncing import BouncingDigits
from mmvidpred.io.pixels import to_uint8
from mmvidpred.io.writing import write_image
from mmvidpred.models import LayeredPredictor, Motion
from mmvidpred.models.blocks import over_time
from mmvidpred.models.heads import ShuffleCritic
from mmvidpred.models.losses import ShuffleLoss
from mmvidpred.models.predictors import SEENet
from mmvidpred.registry import DATASETS
from mmvidpred.structures import take
from mmvidpred.visualization.drawing import captioned, grid, tile

BATCH = 8


def mse(first: Tensor, second: Tensor) -> float:
    """Summed over a frame."""
    return (first.clamp(0, 1) - second).square().sum((2, 3, 4)).mean().item()


def measure_swaps(
    model: LayeredPredictor, digits: BouncingDigits, count: int, picture: Path | None
) -> None:
    for name, errors in swap_errors(model, digits, count).items():
        print(f'swap, MSE from {name}: {errors.mean():.1f}')
    if picture:
        a, b, _ = swap_clips(digits, 3)
        seen, swapped = digits.clip.context, swap(model, a, b)
        rows = []
        for index in range(3):
            columns = [('content', a[index, seen - 1]), ('motion', b[index, seen - 1])]
            for name, clip in (('motion', b[index, seen:]), ('swap', swapped[index])):
                columns += [(f'{name} +{step + 1}', clip[step]) for step in (2, 4)]
            rows.append([captioned(tile(to_uint8(frame)), label) for label, frame in columns])
        write_image(picture, grid(rows))


def measure_dependence(model: LayeredPredictor, clips: analysis.Clips) -> None:
    """Decode with true motion codes, and again with either code taken from another clip."""
    errors, order = [], np.random.default_rng(0).permutation(len(clips))
    for first in range(0, len(order), BATCH):
        context, future = clips.floats(order[first : first + BATCH], model)
        content, motion = model.encode_content(context), model.encode_motion(context, future)
        other_content = replace(content, features=[*content[:-1], content[-1].roll(1, 0)])
        other_motion = Motion(motion.codes.roll(1, 0), motion.paths)
        cases = (content, motion), (other_content, motion), (content, other_motion)
        errors.append([mse(model.decode(*case, context[:, -1]), future) for case in cases])
    own, of_content, of_motion = np.mean(errors, axis=0)
    print(f'reproduction, MSE: {own:.1f}')
    print(f"with another clip's content code: {of_content:.1f}; motion codes: {of_motion:.1f}")


def measure_flow(model: SEENet, clips: analysis.Clips) -> None:
    """Mean absolute errors in pixels, and how well a new critic tells the order of Em's codes."""
    errors, codes, order = [], [], np.random.default_rng(0).permutation(len(clips))
    for first in range(0, len(order), BATCH):
        context, future = clips.floats(order[first : first + BATCH], model)
        flow = model.flow(torch.cat([context, future], dim=1))
        past, coming = flow.tensor_split([context.shape[1] - 1], dim=1)
        observed = model.observed_motion(past, model.encode_content(context))
        reconstructed, forecast = (
            2 * model.flow_scale * (over_time(model.motion_decoder, each) - 0.5)
            for each in (observed, model.lstm(observed, future.shape[1]))
        )
        gaps = reconstructed - past, past, forecast - coming, forecast.roll(1, 0) - coming, coming
        errors.append([gap.abs().mean().item() for gap in gaps])
        codes.append(model.encode_flow(past))
    print(
        'flow reconstruction: {:.3f}, against {:.3f} for zero flow\n'
        "flow forecast: {:.3f}, against {:.3f} from another clip's codes and {:.3f} for zero "
        'flow'.format(*np.mean(errors, axis=0))
    )
    true = torch.cat(codes)[np.argsort(order)]  # video by video, so that the halves hardly overlap
    still = model.encode_flow(torch.zeros_like(past[:1])).expand_as(true)
    for name, each in dict(true=true, zero=still).items():
        print(f'a fresh shuffle critic on {name} flow: {fresh_critic_accuracy(each):.0%} right')


def fresh_critic_accuracy(codes: Tensor, steps: int = 600) -> float:
    """Train on the first half of the clips, and score on the second."""
    torch.manual_seed(0)
    codes = over_time(lambda code: torch.nn.functional.adaptive_avg_pool2d(code, 2), codes)
    codes = (codes - codes.mean((0, 1))) / (codes.std((0, 1)) + 1e-3)
    critic, (train, held_out) = (
        ShuffleCritic(codes.shape[2:], codes.shape[1], 32, 1),
        codes.chunk(2),
    )
    optimizer = torch.optim.Adam(critic.parameters(), 3e-3)
    for _ in range(steps):
        batch = train[torch.randint(len(train), (32,))]
        with torch.enable_grad():
            ShuffleLoss()(critic, batch, torch.rand(batch.shape[:2]).argsort(1)).backward()
        optimizer.step()
        optimizer.zero_grad()
    shuffled = take(held_out, torch.rand(held_out.shape[:2]).argsort(1))
    return torch.cat([critic(held_out) > 0, critic(shuffled) <= 0]).float().mean().item()


if __name__ == '__main__':
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('config')
    parser.add_argument('weights')
    parser.add_argument('--data-root')
    parser.add_argument('--clips', type=int, default=256)
    parser.add_argument('--picture', type=Path, help='for three swaps of digits')
    args = parser.parse_args()
    init_default_scope('mmvidpred')
    torch.set_grad_enabled(False)
    cfg, model = load_config(args.config, data_root=args.data_root), init_model(args.weights)
    dataset = DATASETS.build(dict(cfg.val_dataloader.dataset, flow=None))
    if isinstance(dataset, BouncingDigits):
        measure_swaps(model, dataset, args.clips, args.picture)
    validation = analysis.load_clips(cfg, ['val'], args.clips)
    measure_dependence(model, validation)
    if isinstance(model, SEENet):
        measure_flow(model, validation)
