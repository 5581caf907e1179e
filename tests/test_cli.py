import json
import os
import pickle

import numpy as np
import pytest
import torch
from support import log_of, moving_square, python, saved, tiny, write_video

from mmvidpred.cli import main
from mmvidpred.io.weights import read_weights


@pytest.mark.parametrize('config', ['msnet_videos', 'seenet_videos'])
def test_from_a_folder_of_videos_to_predicted_frames(tmp_path, config):
    clip = write_video(tmp_path / 'videos' / 'a.mp4', moving_square(30))
    run = tmp_path / 'run'
    where = ['--data-root', str(clip.parent), '--work-dir', str(run), '--cfg-options']
    small = ['clip.size=[16,24]', 'clip.context=2', 'clip.horizon=1']
    assert main(['train', config, '--max-iters', '1', *where, *small]) == 0
    assert main(['test', str(run / f'{config}.py'), str(run)]) == 0
    assert json.loads((run / 'metrics.json').read_text())['protocol']['rule'] == 'split by time'
    assert list(read_weights(run / 'model.safetensors').training['frames_used'].values()) == [20]
    assert main(['predict', str(run), str(clip), '--horizon', '30', '--out', str(run / 'out')]) == 0
    assert len(list((run / 'out').iterdir())) == 30


def test_the_usual_openmmlab_flags(tmp_path):
    config = saved(tiny('convlstm', tmp_path), tmp_path)
    flags = ['--amp', '--auto-scale-lr', '--no-validate', '--local-rank=0']
    assert main(['train', config, *flags, '--cfg-options', 'train_dataloader.batch_size=6']) == 0
    log = log_of(tmp_path)
    assert 'in bfloat16' in log and 'LR by 3.0' in log and 'Iter(val)' not in log
    outputs = ['--dump', str(tmp_path / 'all.pkl'), '--show-dir', str(tmp_path / 'shown')]
    assert main(['test', config, str(tmp_path / 'iter_6.pth'), *outputs]) == 0
    assert len(pickle.loads((tmp_path / 'all.pkl').read_bytes())) == 5
    assert {path.name for path in (tmp_path / 'shown').iterdir()} == {'test.png', 'test.gif'}


def test_an_unknown_config_lists_the_shipped_ones(capsys):
    assert main(['train', 'msnet_video']) == 1
    assert "did you mean 'msnet_videos'" in capsys.readouterr().err


def test_all_analyses_ask_for_their_extra_before_any_work(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr('mmvidpred.errors.find_spec', lambda module: None)
    assert main(['analyze', 'all', 'msnet_demo', 'msnet_mmnist', '--out', str(tmp_path)]) == 1
    assert "pip install '.[analysis]'" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_dump_holds_each_clip_once(trained, tmp_path):
    config = saved(tiny('convlstm', tmp_path), tmp_path)
    for name in ('all.pkl', 'all.npy'):
        assert main(['test', config, str(trained('convlstm')), '--dump', str(tmp_path / name)]) == 0
    samples = pickle.loads((tmp_path / 'all.pkl').read_bytes())
    assert (tmp_path / 'all.pkl').stat().st_size < 1.1 * 5 * (4 + 3 + 3) * 32 * 32 * 4
    assert np.array_equal(np.load(tmp_path / 'all.npy'), [s['pred_future'] for s in samples])
    assert not list(tmp_path.glob('.partial*'))


def test_training_leaves_a_config_in_its_work_folder_alone(tmp_path):
    config = saved(tiny('convlstm', tmp_path), tmp_path)
    with open(config, 'a') as file:
        file.write('# my notes\n')
    assert main(['train', config, '--max-iters', '1', '--no-validate']) == 0
    assert (tmp_path / 'tiny.py').read_text().endswith('# my notes\n')


def test_an_accelerator_other_than_cuda_is_used_only_when_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr('mmengine.device.utils.DEVICE', 'mps')
    config = saved(tiny('convlstm', tmp_path), tmp_path)
    assert main(['train', config, '--max-iters', '1']) == 0
    assert main(['test', config, str(tmp_path), '--device', 'cpu']) == 0
    if not torch.backends.mps.is_available():
        assert main(['test', config, str(tmp_path), '--device', 'mps']) == 1
        assert "device 'mps' is unknown or not available" in capsys.readouterr().err


def test_output_and_log_are_utf8_in_any_locale(trained, tmp_path):
    config = saved(tiny('convlstm', tmp_path), tmp_path)
    legacy = dict(LC_ALL='C', PYTHONCOERCECLOCALE='0', PYTHONUTF8='0', PYTHONIOENCODING='cp1252')
    arguments = '-m', 'mmvidpred', 'test', config, trained('convlstm')
    result = python(*arguments, env={**os.environ, **legacy}, encoding='utf-8')
    assert '4→3 frames' in result.stdout, result.stderr[-2000:]
    assert '4→3 frames' in next(tmp_path.glob('*/*.log')).read_text('utf-8')


def test_fine_tuning_from_a_shipped_model_and_from_a_work_folder(tmp_path, capsys):
    write_video(tmp_path / 'videos' / 'a.mp4', moving_square(30))

    def fine_tune(source, folder, *settings):
        where = ['--data-root', str(tmp_path / 'videos'), '--work-dir', str(tmp_path / folder)]
        options = ['train_dataloader.batch_size=1', 'train_dataloader.num_workers=0', *settings]
        flags = ['--load-from', str(source), '--max-iters', '1', '--no-validate']
        return main(['train', 'msnet_videos', *where, *flags, '--cfg-options', *options])

    assert fine_tune('msnet_kth_subset', 'refused') == 1
    assert capsys.readouterr().err.endswith('They need --cfg-options clip.channels=1\n')
    assert fine_tune('msnet_kth_subset', 'first', 'clip.channels=1') == 0
    assert fine_tune(tmp_path / 'first', 'second', 'clip.channels=1') == 0
    history = read_weights(tmp_path / 'second' / 'model.safetensors').training
    assert history['started_from']['started_from']['data'] == 'KTH'
