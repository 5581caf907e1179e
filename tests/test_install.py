"""The package as others get it: installed, away from the checkout, inside their project."""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest
from marks import slow
from support import ROOT, moving_square, python, write_video

from mmvidpred.cli import main

HOST_REGISTRY = """
from mmengine import registry as root
from torch import nn

MODELS = root.Registry('model', parent=root.MODELS, scope='host')
DATASETS = root.Registry('dataset', parent=root.DATASETS, scope='host')

@MODELS.register_module()
class Backbone(nn.Module):
    def __init__(self, in_channels):
        super().__init__()
        self.fine, self.code = nn.Conv2d(in_channels, 8, 4, 4), nn.Conv2d(8, 8, 2, 2)

    def forward(self, x):
        return self.fine(x), self.code(self.fine(x))
"""
HOST_CONFIG = """
_base_ = 'mmvidpred::msnet/msnet_videos.py'
clip = dict(context=3, horizon=2, size=32)
model = dict(content_encoder=dict(_delete_=True, type='host.Backbone'))
train_dataloader = dict(batch_size=2, num_workers=0)
"""
HOST_SCRIPT = """
import sys, torch, mmvidpred
from mmengine.config import Config
from mmengine.registry import init_default_scope
from host.registry import DATASETS, MODELS

assert mmvidpred.__file__.startswith(sys.argv[1]), mmvidpred.__file__
init_default_scope('host')
assert MODELS.build(dict(type='mmvidpred.L1Loss'))(torch.ones(2), torch.zeros(2)) == 1
flip = [dict(type='RandomFlip')]
clips = DATASETS.build(dict(type='mmvidpred.DrawnDigits', split='test', pipeline=flip))
ours = Config.fromfile(mmvidpred.config_path('seenet_demo')).model
model = MODELS.build(dict(ours, type='mmvidpred.SEENet'))
assert model.rollout(clips[0]['inputs'][None] / 255, 2).shape == (1, 2, 1, 64, 64)

from mmengine.hub import get_model
from mmvidpred.apis import init_model
hub = get_model('mmvidpred::msnet/msnet_mmnist.py', pretrained=True)
own = init_model('msnet_mmnist')
assert all(torch.equal(a, b) for a, b in zip(hub.parameters(), own.parameters(), strict=True))

from mmvidpred.cli import main
data = ['--data-root', 'videos', '--work-dir', 'run']
assert main(['train', 'config.py', '--max-iters', '3', *data]) == 0
assert main(['test', 'config.py', 'run/model.safetensors', *data]) == 0
assert main(['predict', 'run/model.safetensors', 'videos/a.mp4', '--out', 'next.npy']) == 0
assert main(['predict', 'msnet_kth_subset', 'videos/a.mp4', '--out', 'shipped.npy']) == 0
"""


def pip(*args):
    result = python('-m', 'pip', *args, '--no-deps', '--no-build-isolation', '--no-index')
    assert result.returncode == 0, result.stderr


def git(folder, *args):
    identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
    return subprocess.check_output(['git', *identity, *args], cwd=folder, text=True)


@pytest.mark.parametrize('source', ['wheel', *slow('git')])
def test_another_project_uses_the_installed_package(tmp_path, source):
    site, project, copy = tmp_path / 'site', tmp_path / 'project', tmp_path / 'copy'
    if source == 'wheel':
        pip('wheel', ROOT, '--wheel-dir', tmp_path)
        pip('install', *tmp_path.glob('*.whl'), '--target', site)
    else:
        for name in git(ROOT, 'ls-files', '-co', '--exclude-standard').splitlines():
            if (ROOT / name).exists():
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, copy / name)
        for command in (['init', '-q'], ['add', '.'], ['commit', '-qm', 'Copy']):
            git(copy, *command)
        pip('install', f'git+{copy.as_uri()}', '--target', site)
    assert (site / 'bin' / 'mmvidpred').exists()
    assert os.access(site / 'mmvidpred/.mim/tools/dist_train.sh', os.X_OK)

    (project / 'host').mkdir(parents=True)
    (project / 'host' / 'registry.py').write_text(HOST_REGISTRY)
    (project / 'config.py').write_text(HOST_CONFIG)
    write_video(project / 'videos' / 'a.mp4', moving_square(40))
    result = python(
        '-c', HOST_SCRIPT, site, cwd=project, env={**os.environ, 'PYTHONPATH': str(site)}
    )
    assert result.returncode == 0, result.stderr[-3000:]
    assert np.load(project / 'next.npy').shape == (2, 48, 64, 3)
    assert json.loads((project / 'run' / 'metrics.json').read_text())['protocol']['size'] == [
        32,
        32,
    ]


def test_the_example_method_trains_and_predicts(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / 'projects' / 'example')
    config = str(ROOT / 'projects' / 'example' / 'next_frame_demo.py')
    assert (
        main(['train', config, '--max-iters', '2', '--no-validate', '--work-dir', str(tmp_path)])
        == 0
    )
    np.save(tmp_path / 'in.npy', moving_square())
    files = [str(tmp_path), str(tmp_path / 'in.npy'), '--out', str(tmp_path / 'out.npy')]
    assert main(['predict', *files, '--config', config]) == 0
    assert np.load(tmp_path / 'out.npy').shape == (10, 48, 64, 3)


def test_help_does_not_import_torch():
    result = python('-X', 'importtime', ROOT / 'tools' / 'train.py', '--help')
    assert '--max-iters' in result.stdout
    assert ' torch\n' not in result.stderr
