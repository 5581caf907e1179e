"""Real processes on loopback, over gloo."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pytest
import torch
from marks import slow
from support import (
    METHODS,
    ROOT,
    free_port,
    log_of,
    moving_square,
    python,
    saved,
    tensors,
    tiny,
)

from mmvidpred.apis.running import test as run_test
from mmvidpred.apis.running import train

PAPERS = {'msnet', 'seenet'}
SGD = {'optim_wrapper.optimizer': dict(_delete_=True, type='SGD', lr=0.01)}
# Without the terms that pair clips within a rank, every loss is a mean over clips.
UNPAIRED = {
    'msnet': {'model.content_critic': None},
    'seenet': {'train_cfg.weights.consistency': 0},
}


def environment(**variables):
    return {**os.environ, 'PYTHON': sys.executable, 'OMP_NUM_THREADS': '1', **variables}


def run_ranks(count, configs):
    launch = ['-m', 'torch.distributed.run', f'--nproc-per-node={count}']
    address = ['--master-addr=127.0.0.1', f'--master-port={free_port()}']
    result = python(*launch, *address, ROOT / 'tests/ranks.py', *configs, env=environment())
    assert result.returncode == 0, result.stderr[-3000:]


def job(root, name, method, options):
    (root / name).mkdir()
    return saved(tiny(method, root / name, options), root / name)


def whole_and_resumed(root, method, iterations):
    jobs = [job(root, method, method, {'default_hooks.checkpoint.interval': 1})]
    for iteration in iterations:
        source = dict(resume=True, load_from=str(root / method / f'iter_{iteration}.pth'))
        jobs.append(job(root, f'{method}_{iteration}', method, source))
    return jobs


def assert_resumed_exactly(root, method):
    assert len({path.read_bytes() for path in root.glob(f'{method}*/model.safetensors')}) == 1


@pytest.mark.parametrize('methods', [PAPERS, *slow(METHODS.keys() - PAPERS)])
def test_two_ranks_stay_identical_and_resume_exactly(methods, tmp_path):
    run_ranks(2, [path for name in methods for path in whole_and_resumed(tmp_path, name, (3, 4))])
    for method in methods:
        assert_resumed_exactly(tmp_path, method)


@pytest.mark.slow
def test_three_ranks_resume_exactly(tmp_path):
    run_ranks(3, whole_and_resumed(tmp_path, 'msnet', [4]))
    assert_resumed_exactly(tmp_path, 'msnet')


@pytest.mark.slow
def test_two_ranks_with_accumulation_equal_one_process_on_the_joint_batch(tmp_path):
    options = {method: {**SGD, **own} for method, own in UNPAIRED.items()}
    halves = {'train_cfg.micro_batches': 2}
    run_ranks(2, [job(tmp_path, name, name, {**own, **halves}) for name, own in options.items()])
    for method, own in options.items():
        joint = train(
            tiny(method, tmp_path / f'one_{method}', {**own, 'train_dataloader.batch_size': 8})
        )
        torch.testing.assert_close(tensors(tmp_path / method), tensors(joint), atol=2e-5, rtol=0)


@pytest.mark.parametrize('method', slow('msnet', 'seenet'))
def test_each_test_clip_counts_once(method, trained, tmp_path):
    weights = trained(method) / 'model.safetensors'
    run_test(tiny(method, tmp_path / 'one'), weights)
    command = [ROOT / 'tools/dist_test.sh', job(tmp_path, 'two', method, {}), weights, '2']
    subprocess.run(command, env=environment(PORT=free_port()), check=True, timeout=300)
    one, two = (
        json.loads((tmp_path / name / 'metrics.json').read_text()) for name in ('one', 'two')
    )
    assert one['clips'] == two['clips'] == 5
    assert two['per_frame']['mse'] == pytest.approx(one['per_frame']['mse'], rel=1e-5)
    assert two['baselines'] == one['baselines']


def two_nodes(config, folder, **variables):
    """Two launches of the script, as on two machines; returns their exit codes and output."""
    shared = dict(NNODES='2', PORT=free_port(), PYTHONPATH=str(folder), **variables)
    with ExitStack() as stack:
        log = stack.enter_context((folder / 'nodes.txt').open('w'))
        nodes = []
        for rank in '01':
            command, env = (
                [ROOT / 'tools/dist_train.sh', config, '1'],
                environment(NODE_RANK=rank, **shared),
            )
            (own := folder / f'node_{rank}').mkdir()  # they share only the work folder
            nodes.append(subprocess.Popen(command, env=env, stdout=log, stderr=log, cwd=own))
            stack.callback(nodes[-1].terminate)
        return [node.wait(120) for node in nodes], (folder / 'nodes.txt').read_text()


COUNT_DECODING = """
from mmvidpred.datasets.folder import FolderClips
decode = FolderClips.decode

def counted(self, entry, step):
    print('decoding', entry.files[0].name, flush=True)
    return decode(self, entry, step)

FolderClips.decode = counted
"""


@pytest.mark.parametrize('method', slow('seenet', 'msnet'))
def test_two_nodes_train_and_build_the_cache_once(method, tmp_path, fresh_cache):
    (tmp_path / 'videos').mkdir()
    for seed in range(2):
        np.save(tmp_path / 'videos' / f'{seed}.npy', moving_square(40, seed=seed))
    (tmp_path / 'counting.py').write_text(COUNT_DECODING)
    folder = dict(_delete_=True, type='VideoFolder', data_root=str(tmp_path / 'videos'))
    options = {f'{s}_dataloader.dataset': dict(folder, split=s) for s in ('train', 'val')}
    config = job(tmp_path, 'run', method, {**options, 'custom_imports': dict(imports=['counting'])})
    codes, output = two_nodes(config, tmp_path)
    assert codes == [0, 0], output[-3000:]
    assert [output.count(f'decoding {seed}.npy') for seed in range(2)] == [1, 1]
    assert 'The trained model is' in log_of(tmp_path / 'run')


DIE = """
import os, signal
from mmengine.hooks import Hook
from mmvidpred.registry import HOOKS

@HOOKS.register_module()
class Die(Hook):
    def before_train_iter(self, runner, **_):
        if runner.rank == 1 and runner.iter == 4:
            os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.slow
def test_a_dead_rank_ends_the_job(tmp_path):
    (tmp_path / 'dying.py').write_text(DIE)
    options = {'custom_imports': dict(imports=['dying']), 'custom_hooks': [dict(type='Die')]}
    codes, _ = two_nodes(job(tmp_path, 'run', 'msnet', options), tmp_path)
    assert all(codes)
    assert not (tmp_path / 'run' / 'model.safetensors').exists()


FAKE_SRUN = """#!/usr/bin/env bash
echo "$@" > "$(dirname "$0")/arguments"
while [[ $1 == -* || $1 == debug ]]; do shift; done
SLURM_PROCID=1 SLURM_NTASKS=2 "$@" &
SLURM_PROCID=0 SLURM_NTASKS=2 "$@" && wait $!
"""


@pytest.mark.slow
def test_slurm_scripts_with_a_stand_in_for_srun(tmp_path):
    (tmp_path / 'srun').write_text(FAKE_SRUN)
    (tmp_path / 'srun').chmod(0o755)
    config, work = job(tmp_path, 'run', 'convlstm', {}), tmp_path / 'run'
    path = f'{tmp_path}{os.pathsep}{os.environ["PATH"]}'
    env = environment(PATH=path, GPUS='2', SRUN_ARGS='--qos=a --time=5', MASTER_ADDR='127.0.0.1')
    for script, last in (('train', work), ('test', work / 'model.safetensors')):
        command = [ROOT / f'tools/slurm_{script}.sh', 'debug', 'job', config, last]
        subprocess.run(command, env={**env, 'MASTER_PORT': free_port()}, check=True, timeout=300)
        assert '--ntasks=2 --ntasks-per-node=2' in (tmp_path / 'arguments').read_text()
    assert json.loads((work / 'metrics.json').read_text())['training']['clips_per_iteration'] == 4
