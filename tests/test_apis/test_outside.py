import json

import numpy as np
import pytest
from support import saved, tiny

from mmvidpred.cli import main


@pytest.fixture
def config(tmp_path):
    return saved(tiny('convlstm', tmp_path / 'run'), tmp_path)


@pytest.fixture
def clips(config, tmp_path):
    assert main(['clips', config, '--out', str(tmp_path / 'clips.npz')]) == 0
    return np.load(tmp_path / 'clips.npz')


def score(config, folder, predictions):
    folder.mkdir()
    np.save(folder / 'preds.npy', predictions)
    return main(
        ['test', config, '--predictions', str(folder / 'preds.npy'), '--work-dir', str(folder)]
    )


@pytest.mark.parametrize(('split', 'count'), [('test', 5), ('val', 3), ('all', 72)])
def test_clips_are_uint8_and_of_the_split(config, split, count, tmp_path):
    assert main(['clips', config, '--out', str(tmp_path / 'a.npz'), '--split', split]) == 0
    with np.load(tmp_path / 'a.npz') as file:
        assert (file['context'].shape, file['context'].dtype) == ((count, 4, 1, 32, 32), np.uint8)
        assert file['future'].shape == (count, 3, 1, 32, 32)


def test_outside_predictions_are_ranked_beside_ours(config, clips, trained, tmp_path):
    copied = clips['context'][:, [-1] * 3]
    overshooting = np.where(copied == 0, -0.2, copied / 255).astype(np.float32)
    for name, predictions in dict(levels=copied, floats=overshooting).items():
        assert score(config, tmp_path / name, predictions) == 0
        report = json.loads((tmp_path / name / 'metrics.json').read_bytes())
        assert report['psnr'] == pytest.approx(report['baselines']['copy_last']['psnr'])
    assert score(config, tmp_path / 'oracle', clips['future']) == 0
    assert (
        main(['test', config, str(trained('convlstm')), '--work-dir', str(tmp_path / 'ours')]) == 0
    )
    runs = [str(tmp_path / name) for name in ('ours', 'floats', 'oracle')]
    assert main(['compare', *runs, '--out', str(tmp_path)]) == 0
    assert '| 1 | oracle |' in (tmp_path / 'table.md').read_text()


@pytest.mark.parametrize(
    ('change', 'cause'),
    [
        (lambda future: future[:4], '4 predictions for 5 clips'),
        (lambda future: np.moveaxis(future, 2, 4), 'N T C H W must be (5, 3, 1, 32, 32)'),
        (lambda future: future.astype(float), 'floats must be in 0–1'),
        (lambda future: future / 127.5 - 1, 'span -1 to 1'),
        (lambda future: future / 255**2, '255 times too small'),
        (lambda future: np.where(future > 250, np.nan, 0), 'clip 0 holds NaN'),
    ],
)
def test_wrong_predictions_are_refused(config, clips, change, cause, tmp_path, capsys):
    assert score(config, tmp_path / 'out', change(clips['future'])) == 1
    error = capsys.readouterr().err
    assert 'preds.npy: ' in error and cause in error
    assert not (tmp_path / 'out' / 'metrics.json').exists()
