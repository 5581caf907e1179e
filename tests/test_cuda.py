"""Run on a machine with a GPU: ``pytest --cuda tests/test_cuda.py``."""

import os
import subprocess
import sys

import pytest
import torch
from support import ROOT, build, changed_parts, free_port, log_of, saved, tensors, tiny

from mmvidpred.apis import init_model
from mmvidpred.apis.running import test as run_test
from mmvidpred.apis.running import train

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason='needs --cuda and a GPU')


@torch.no_grad()
def predictions_differ_by(first, second, context):
    frames = [
        model.rollout(context.to(model.data_preprocessor.device), 3).cpu()
        for model in (first, second)
    ]
    return (frames[0] - frames[1]).abs().mean()


@pytest.mark.parametrize('precision', ['float32', 'bfloat16', 'float16'])
def test_trains_resumes_and_agrees_with_the_cpu(method, precision, tmp_path):
    whole, resumed = tmp_path / 'whole', tmp_path / 'resumed'
    options = {'train_cfg.precision': precision, 'default_hooks.checkpoint.interval': 1}
    train(tiny(method, whole, options))
    assert changed_parts(tensors(whole / 'iter_1.pth'), tensors(whole))
    train(tiny(method, resumed, options), resume=str(whole / 'iter_4.pth'))
    assert 'Resumed from iteration 4' in log_of(resumed)

    # Some CUDA kernels add in no fixed order, so resuming is close rather than exact.
    context, on_gpu = build(method)[1].context, init_model(whole, 'cuda')
    assert predictions_differ_by(on_gpu, init_model(resumed, 'cuda'), context) < 2e-3
    assert predictions_differ_by(on_gpu, init_model(whole, 'cpu'), context) < 1e-3


@pytest.mark.parametrize('name', ['msnet', 'seenet'])
def test_the_launch_script_trains_over_nccl(name, tmp_path):
    config = saved(tiny(name, tmp_path / 'run', {'train_cfg.precision': 'auto'}), tmp_path)
    command = [ROOT / 'tools/dist_train.sh', config, str(torch.cuda.device_count())]
    variables = dict(PYTHON=sys.executable, PORT=free_port(), NCCL_DEBUG='VERSION')
    result = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    assert 'NCCL version' in result.stdout + result.stderr
    assert run_test(tiny(name, tmp_path / 'test'), tmp_path / 'run')['psnr'] > 5
