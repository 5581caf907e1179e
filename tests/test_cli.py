import json
import pickle

import pytest
from support import log_of, moving_square, saved, tiny, write_video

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
