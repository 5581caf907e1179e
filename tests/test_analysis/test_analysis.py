import json

import numpy as np
import pytest
import torch
from support import CLIP, saved, tiny

from mmvidpred.analysis.ghosts import remains
from mmvidpred.analysis.inception import score_of
from mmvidpred.analysis.neighbours import nearest
from mmvidpred.analysis.probes import probe
from mmvidpred.apis.running import train
from mmvidpred.cli import main


def test_inception_score_by_hand():
    assert score_of(torch.eye(6)) == pytest.approx(6)
    assert score_of(torch.eye(6)[[0, 0, 0]]) == pytest.approx(1)
    assert score_of(torch.tensor([[0.8, 0.2], [0.2, 0.8]])) == pytest.approx(1.6**0.8 * 0.4**0.2)


def test_ghosts_by_hand():
    clip = torch.eye(8)[None, :, None, None]  # a dot that moves on by one pixel a frame
    context, future = clip[:, :5], clip[:, 5:]
    copied = context[:, -1:].expand_as(future)
    for predicted, kept in ((future, 0), (0 * future, 0), (copied, 3), (future + copied / 2, 1.5)):
        assert remains(context, future, predicted).tolist() == [[kept, 3]]
        assert remains(1 - context, 1 - future, 1 - predicted).tolist() == [[kept, 3]]


def test_retrieval_leaves_out_the_querys_video():
    codes, videos = np.array([[0.0], [0.1], [1.0], [5.0]]), np.array(list('aabc'))
    assert nearest(codes, videos, 5).tolist() == [[2, 3], [2, 3], [1, 0], [2, 1]]


def test_a_probe_reads_a_label_but_cannot_remember_a_video():
    rng = np.random.default_rng(0)
    videos = np.arange(200) // 5
    labels = rng.permutation(40)[videos] % 2
    identity = rng.normal(size=(40, 60))[videos]
    assert probe(np.c_[identity, 20 * labels], labels, videos) == (1.0, 0.5)
    assert probe(identity, labels, videos)[0] < 0.75


@pytest.fixture(scope='module')
def classifier(tmp_path_factory):
    options = {
        'model.label': 'digit',
        'model.classes': 10,
        'clip': dict(CLIP, context=3),
        'default_hooks.preview.clips': 0,
    }
    return train(tiny('action_kth', tmp_path_factory.mktemp('classifier'), options))


@pytest.mark.parametrize('method', ['msnet', 'seenet', 'drnet'])
def test_every_analysis_runs(method, trained, classifier, tmp_path):
    config = saved(tiny(method, tmp_path, {'test_dataloader.dataset.clips': 24}), tmp_path)
    assert (
        main(['analyze', 'all', config, str(trained(method)), '--classifier', str(classifier)]) == 0
    )
    out = tmp_path / 'analysis'
    results = {path.stem: json.loads(path.read_text())['results'] for path in out.glob('*.json')}
    assert {'reproduction (sees the target)', 'prediction', 'copy_last'} < results[
        'reproduction'
    ].keys()
    assert results['probes']['motion → velocity'].keys() == {
        'accuracy',
        'untrained',
        'chance',
        'variance',
    }
    assert 0 < results['retrieval']['content → digit']['chance'] < 0.3
    assert -1 <= results['tsne']['motion → velocity']['silhouette'] <= 1
    assert results['inception']['copy_last, frames 1–3']['inception_score'] == pytest.approx(1)
    assert len(list(out.glob('*.png'))) == 6


def test_a_model_without_codes_says_so(trained, tmp_path, capsys):
    config = saved(tiny('simvp', tmp_path), tmp_path)
    assert main(['analyze', 'swaps', config, str(trained('simvp'))]) == 1
    assert 'no content and motion codes' in capsys.readouterr().err
