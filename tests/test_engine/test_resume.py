import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import changed_parts, log_of, saved, tensors, tiny

from mmvidpred.apis.running import train
from mmvidpred.cli import main
from mmvidpred.errors import UserError
from mmvidpred.io.weights import read_checkpoint, read_weights


def moved(source, target, iteration):
    """What a run that died after ``iteration`` leaves, in another folder."""
    target.mkdir()
    for number in range(1, iteration + 1):
        shutil.copy(source / f'iter_{number}.pth', target)
    (target / 'last_checkpoint').write_text(str(source / f'iter_{iteration}.pth'))
    return target


def same_file(first, second):
    return (first / 'model.safetensors').read_bytes() == (second / 'model.safetensors').read_bytes()


@pytest.mark.parametrize(
    ('iteration', 'workers'),
    [
        pytest.param(3, 0, marks=pytest.mark.slow),
        (4, 2),
        pytest.param(6, 0, marks=pytest.mark.slow),
    ],
)
def test_resume_is_bit_identical(method, trained, tmp_path, iteration, workers):
    folder = moved(trained(method), tmp_path / 'moved', iteration)
    options = {'train_dataloader.num_workers': workers, 'randomness.seed': None}
    train(tiny(method, folder, options), resume=True)
    assert same_file(folder, trained(method))
    assert f'Resumed from iteration {iteration} ({folder}' in log_of(folder)


@pytest.mark.parametrize('precision', ['bfloat16', 'float16'])
def test_resume_is_bit_identical_in_16_bits(tmp_path, precision):
    options = {'train_cfg.precision': precision, 'default_hooks.checkpoint.interval': 1}
    train(tiny('convlstm', tmp_path / 'whole', options))
    folder = moved(tmp_path / 'whole', tmp_path / 'moved', 3)
    train(tiny('convlstm', folder, options), resume=True)
    assert same_file(folder, tmp_path / 'whole')
    scalers = [read_checkpoint(path / 'iter_6.pth')['scalers'] for path in tmp_path.iterdir()]
    assert scalers[0] == scalers[1]
    assert bool(scalers[0]['main.main']) == (precision == 'float16')


@pytest.mark.parametrize('number', [signal.SIGTERM, signal.SIGINT])
def test_a_signal_saves_and_exits(tmp_path, number):
    options = {'train_cfg.max_iters': 10**6, 'train_dataloader.num_workers': 1}
    config = saved(tiny('convlstm', tmp_path / 'run', options), tmp_path)
    command = [sys.executable, '-m', 'mmvidpred', 'train', config]
    with subprocess.Popen(command, start_new_session=True, stdout=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 120
            while 'psnr:' not in log_of(tmp_path / 'run') and time.monotonic() < deadline:
                time.sleep(0.1)
            os.killpg(process.pid, number)  # the workers get it too, as from a terminal or Slurm
            assert process.wait(60) == 128 + number
        finally:
            process.kill()
    latest = Path((tmp_path / 'run' / 'last_checkpoint').read_text())
    iteration = read_checkpoint(latest)['meta']['iter']
    assert f'Interrupted at iteration {iteration};' in log_of(tmp_path / 'run')
    assert not (tmp_path / 'run' / 'model.safetensors').exists()


def test_a_new_run_never_overwrites_an_earlier_one(trained, tmp_path):
    folder = moved(trained('msnet'), tmp_path / 'run', 2)
    for resume in (False, str(trained('msnet') / 'iter_1.pth')):
        with pytest.raises(UserError, match='holds an earlier run'):
            train(tiny('msnet', folder), resume=resume)
    assert not list(folder.glob('*.py'))


def test_resume_with_nothing_to_resume_says_so(tmp_path, trained):
    train(tiny('convlstm', tmp_path), resume=True)
    assert 'starting from iteration 0' in log_of(tmp_path)
    assert same_file(tmp_path, trained('convlstm'))


@pytest.mark.parametrize(
    ('options', 'message'),
    [
        ({'train_cfg.stages.forecast.iters': 5}, 'stages.forecast.end was 6, now 8'),
        ({'train_cfg.order': ['reproduce', 'finetune']}, 'stages.finetune.begin was 6, now 3'),
        ({'train_cfg.weights.reversal': 2}, 'weights.reversal was None, now 2'),
    ],
)
def test_resume_says_what_no_longer_fits(trained, tmp_path, options, message):
    folder = moved(trained('msnet'), tmp_path / 'run', 2)
    with pytest.raises(UserError, match=message):
        train(tiny('msnet', folder, options), resume=True)


def test_resume_on_other_data_says_that_it_will_differ(trained, tmp_path):
    folder = moved(trained('convlstm'), tmp_path / 'run', 5)
    train(tiny('convlstm', folder, {'train_dataloader.dataset.clips': 9}), resume=True)
    assert 'had 64 training clips and this run has 9' in log_of(folder)


def test_a_truncated_checkpoint_points_to_the_one_before(trained, tmp_path):
    folder = moved(trained('msnet'), tmp_path / 'run', 4)
    os.truncate(folder / 'iter_4.pth', 100_000)
    with pytest.raises(UserError, match=r'iter_4.pth: truncated.*--resume \S+iter_3.pth'):
        train(tiny('msnet', folder), resume=True)
    train(tiny('msnet', folder), resume=str(folder / 'iter_3.pth'))
    assert same_file(folder, trained('msnet'))


def test_a_full_disk_leaves_the_last_checkpoint(trained, tmp_path, monkeypatch):
    write_bytes = Path.write_bytes

    def fill_up(path, data):
        if path.suffix == '.pth' and (tmp_path / 'iter_2.pth').exists():
            write_bytes(path, data[:100])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write_bytes(path, data)

    cfg = tiny('msnet', tmp_path, {'default_hooks.checkpoint': dict(interval=1, max_keep_ckpts=1)})
    with monkeypatch.context() as patch, pytest.raises(UserError, match=r'iter_3.pth.*No space'):
        patch.setattr(Path, 'write_bytes', fill_up)
        train(cfg)
    assert [path.name for path in tmp_path.glob('*.pth')] == ['iter_2.pth']
    train(cfg, resume=True)
    assert same_file(tmp_path, trained('msnet'))
    assert [path.name for path in tmp_path.glob('iter_*')] == ['iter_9.pth']


def test_a_later_stage_starts_from_another_runs_weights(trained, tmp_path):
    cfg = tiny('msnet', tmp_path, {'train_cfg.order': ['reproduce', 'forecast']})
    source = trained('msnet') / 'model.safetensors'
    options = ['--load-from', str(source), '--from-stage', 'forecast']
    assert main(['train', saved(cfg, tmp_path), *options]) == 0
    assert changed_parts(tensors(source), tensors(tmp_path)) == {'lstm', 'path_lstm'}
    training = read_weights(tmp_path / 'model.safetensors').training
    assert (training['iterations'], training['started_from']['iterations']) == (3, 9)
