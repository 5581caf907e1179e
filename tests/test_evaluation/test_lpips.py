"""LPIPS, on seeded weights in the published files' layout."""

import csv
import json

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from safetensors.torch import load_file, save_file
from support import saved, tiny
from torch import nn

from mmvidpred.cli import main
from mmvidpred.errors import UserError
from mmvidpred.lpips import LPIPS

CONVOLUTIONS = [(0, 2), (5, 7), (10, 12, 14), (17, 19, 21), (24, 26, 28)]  # as in torchvision
WIDTHS = [64, 128, 256, 512, 512]


@pytest.fixture(scope='module')
def weights(tmp_path_factory):
    torch.manual_seed(0)
    folder, vgg, channels = tmp_path_factory.mktemp('lpips'), {'head.fc.bias': torch.zeros(9)}, 3
    for indices, width in zip(CONVOLUTIONS, WIDTHS, strict=True):
        for index in indices:
            kernel = nn.init.kaiming_normal_(torch.empty(width, channels, 3, 3))
            vgg[f'features.{index}.weight'], channels = kernel, width
            vgg[f'features.{index}.bias'] = 0.1 * torch.randn(width)
    save_file(vgg, folder / 'model.safetensors')
    heads = {f'lin{i}.model.1.weight': torch.rand(1, w, 1, 1) for i, w in enumerate(WIDTHS)}
    torch.save(heads, folder / 'vgg.pth', _use_new_zipfile_serialization=False)
    return folder


def test_it_follows_the_papers_definition(weights):
    vgg, heads = (
        load_file(weights / 'model.safetensors'),
        torch.load(weights / 'vgg.pth', weights_only=False),
    )
    pair, expected = torch.rand(2, 3, 35, 50), 0
    shift, scale = torch.tensor([[-0.030, -0.088, -0.188], [0.458, 0.448, 0.450]])[..., None, None]
    x = (2 * pair - 1 - shift) / scale
    for indices, head in zip(CONVOLUTIONS, heads.values(), strict=True):
        for name in (f'features.{index}' for index in indices):
            x = F.conv2d(x, vgg[f'{name}.weight'], vgg[f'{name}.bias'], padding=1).relu()
        first, second = x / x.norm(dim=1, keepdim=True)
        expected += (head[0] * (first - second) ** 2).sum(0).mean().item()
        x = F.max_pool2d(x, 2)
    still, clip = pair[:1].numpy(), pair.numpy()
    found = LPIPS.pretrained(weights)([still, clip[[1, 0]]], clip)
    assert found == pytest.approx(np.array([[0, expected], [expected, expected]]), rel=1e-4)


def test_a_folder_without_the_weights_is_named(tmp_path):
    with pytest.raises(UserError, match=r'model.safetensors: LPIPS needs the file of timm/vgg16'):
        LPIPS.pretrained(tmp_path)


def test_runs_with_and_without_it_compare(weights, trained, tmp_path, capsys):
    config = saved(tiny('simvp', tmp_path, {'test_dataloader.dataset.clips': 2}), tmp_path)
    older = '--cfg-options', 'test_evaluator.baselines=[copy_last,context_mean,black]'
    runs = {tmp_path / 'old': older, tmp_path / 'new': ('--lpips', weights)}
    for run, options in runs.items():
        assert (
            main([*map(str, ['test', config, trained('simvp'), '--work-dir', run, *options])]) == 0
        )
    report = json.loads((tmp_path / 'new' / 'metrics.json').read_bytes())
    assert list(report['baselines'])[-1] == 'flow_extrapolation'

    compare = ['compare', *map(str, runs), '--out', str(tmp_path / 'page')]
    assert main(compare) == 0
    rows = csv.DictReader((tmp_path / 'page' / 'table.csv').read_text('utf-8-sig').splitlines())
    found = {row['run']: row['lpips'] for row in rows}
    assert found['old'] == '' and float(found['new']) == pytest.approx(report['lpips'])
    assert float(found['(copy last)']) == pytest.approx(report['baselines']['copy_last']['lpips'])
    assert main([*compare, '--by', 'lpips']) == main([*compare, '--lpips']) == 1
    assert 'old: has no LPIPS' in capsys.readouterr().err
