"""The shipped models. Their files are released, so what they predict must never change."""

import json

import numpy as np
import pytest
import torch
import yaml
from marks import slow
from support import ROOT, moving_square

from mmvidpred.apis import init_model
from mmvidpred.cli import main
from mmvidpred.config import load_config
from mmvidpred.io.pixels import fit, to_tensor
from mmvidpred.io.weights import read_weights
from mmvidpred.models.spec import stored_spec
from mmvidpred.zoo import list_models

NAMES = ['msnet_kth_subset', 'msnet_mmnist', 'seenet_kth_subset', 'seenet_mmnist_dis']
NAMES = sorted(name + ending for name in NAMES for ending in ('', '_no_layers'))
ALL_NAMES = ['anyvideo', *NAMES]
EXPECTED = ROOT / 'tests' / 'fixtures' / 'zoo.json'


def entry(name):
    metafile = ROOT / 'configs' / name.split('_')[0] / 'metafile.yml'
    return next(m for m in yaml.safe_load(metafile.read_bytes())['Models'] if m['Name'] == name)


def outline(name):
    """The mean of each sixteenth of the fifth frame predicted of a square on black."""
    model = init_model(name)
    frames = 240 * (moving_square(10, 64, 64) == 240).astype(np.uint8)
    context = to_tensor(np.stack([fit(frame, model.clip.size, 1) for frame in frames]))
    predicted = model.rollout(context[None], 5)[:, -1]
    return torch.nn.functional.adaptive_avg_pool2d(predicted, 4).flatten().tolist()


def test_nine_models_in_under_25_megabytes():
    assert sorted(list_models()) == ALL_NAMES
    assert sorted(list_models().values()) == sorted((ROOT / 'zoo').glob('*.safetensors'))
    assert sum(path.stat().st_size for path in list_models().values()) < 25e6


@pytest.mark.parametrize('name', ALL_NAMES)
def test_config_and_metafile_describe_the_weights(name):
    weights, cfg, about = read_weights(list_models()[name]), load_config(name), entry(name)
    assert stored_spec(weights.model) == stored_spec(cfg.model)
    planned = cfg.train_cfg.get('max_iters') or sum(s.iters for s in cfg.train_cfg.stages.values())
    assert weights.training['iterations'] == planned == about['Metadata']['Iterations']
    assert about['Metadata']['Data Terms']


@pytest.mark.parametrize('name', ALL_NAMES)
def test_predicts_as_when_released(name):
    assert outline(name) == pytest.approx(json.loads(EXPECTED.read_text())[name], abs=2e-3)


@pytest.mark.parametrize('name', [NAMES[2], *slow(*NAMES[:2], *NAMES[3:])])
def test_scores_as_its_metafile_says(name, real_data, tmp_path, monkeypatch):
    """Digits are checked on the first 200 of the 10,000 clips, and so only roughly."""
    digits, root = 'mmnist' in name, real_data.resolve()
    monkeypatch.chdir(tmp_path)
    data = ['--data-root', str(root / ('mnist' if digits else 'kth'))]
    options = ['test_evaluator.baselines=[]', *['test_dataloader.dataset.clips=200'] * digits]
    assert main(['test', name, *data, '--cfg-options', *options]) == 0
    report = json.loads((tmp_path / 'work_dirs' / f'{name}_shipped' / 'metrics.json').read_text())
    (stated,) = (result['Metrics'] for result in entry(name)['Results'])
    assert report['mse'] == pytest.approx(stated['MSE'], rel=0.15 if digits else 0.005)


def test_shipped_scores_never_land_in_a_trained_models_folder(tmp_path, capsys):
    (tmp_path / 'model.safetensors').touch()
    assert main(['test', 'msnet_mmnist', '--work-dir', str(tmp_path)]) == 1
    assert 'needs weights' in capsys.readouterr().err
