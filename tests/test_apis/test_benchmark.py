"""The footage benchmark."""

import json

import numpy as np
import pytest
from support import wandering, write_video

from mmvidpred.apis.benchmark import benchmark
from mmvidpred.cli import main
from mmvidpred.datasets.record import TrainingRecord
from mmvidpred.datasets.signatures import Signature, sign_frame
from mmvidpred.errors import UserError
from mmvidpred.io.weights import Weights, save_weights

COPIER = dict(type='CopyLast', context=4, horizon=3, size=(48, 64), channels=3)


@pytest.fixture
def model(tmp_path):
    save_weights(tmp_path / 'copy.safetensors', Weights({}, COPIER, {}))
    return tmp_path / 'copy.safetensors'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / 'videos').mkdir()
    for seed, name in enumerate('ab'):
        np.save(tmp_path / 'videos' / f'{name}.npy', wandering(60, seed))
    return tmp_path / 'videos'


def test_a_scene_is_its_first_and_last_clip(model, folder, tmp_path):
    (tmp_path / 'scenes.csv').write_text('\ufefffile,start,stop,note\r\na.npy,7,40,x\r\n', 'utf-8')
    options = '--scenes', tmp_path / 'scenes.csv', '--out', tmp_path / 'report.json'
    assert main(['benchmark', *map(str, (model, folder, *options))]) == 0
    mean, video = json.loads((tmp_path / 'report.json').read_bytes())['mean'], wandering(60) / 255
    errors = [np.square(video[i + 1 : i + 6] - video[i]).mean((1, 2, 3)) for i in (16, 34)]
    assert mean['model'] == mean['copy_last']
    assert mean['model']['psnr'] == pytest.approx(-10 * np.log10(errors).mean(), abs=1e-3)


def test_unusable_and_trained_videos_are_listed(model, folder):
    write_video(folder / 'short.mp4', wandering(14))
    signature = Signature(np.stack([sign_frame(frame) for frame in wandering(60)]), [])
    record = TrainingRecord.of({'digest': (signature, 60)}, 1)
    save_weights(model, Weights({}, COPIER, vars(record)))
    report = benchmark(model, folder)
    assert list(report['scenes']) == ['b.npy']
    assert 'trained on' in report['problems']['a.npy']
    assert 'too short' in report['problems']['short.mp4']


@pytest.mark.parametrize(
    ('rows', 'message'),
    [
        ('file\tstart\tstop\na.npy\t0\t61', 'a.npy 0–61: too short'),
        ('file\tstart\tstop\nc.npy\t0\t20', 'c.npy 0–20: no such file'),
        ('file\tstart\tstop\na.npy\t10\t20', 'not a range of 15 frames'),
        ('file\tstart\tstop\na.npy\t0', 'whole numbers'),
        ('a.npy\t0\t20\nb.npy\t0\t20', 'needs the headings'),
        ('file\tstart\tstop', 'no scene to score'),
    ],
)
def test_a_list_of_scenes_is_scored_whole_or_refused(model, folder, tmp_path, rows, message):
    (tmp_path / 'scenes.tsv').write_text(rows)
    with pytest.raises(UserError, match=message):
        benchmark(model, folder, tmp_path / 'scenes.tsv')
