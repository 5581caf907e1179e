import json

import numpy as np
import onnxruntime
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from marks import slow
from torch.utils.data import default_collate

from mmvidpred.apis import VideoPredictionInferencer, init_model
from mmvidpred.cli import main
from mmvidpred.config import load_config
from mmvidpred.datasets import FieldArrays
from mmvidpred.errors import UserError
from mmvidpred.evaluation import FieldMetrics
from mmvidpred.models.fields import FieldScaling
from mmvidpred.registry import MODELS

METHODS = ['simvp', 'convlstm', 'mcnet', 'drnet', 'trajgru', 'frnn', 'msnet']
CLIP = ['--cfg-options', 'clip.context=3', 'clip.horizon=2', 'train_dataloader.num_workers=0']


def waves(sequences=10, frames=8, seed=0):
    """``N T 2 13 21``: a pressure in pascals, and a trace gas; a corner has no data."""
    phases = np.random.default_rng(seed).uniform(0, 7, (sequences, 1, 1, 1))
    time, down, across = np.ogrid[:frames, :13, :21]
    wave = np.sin(0.5 * (across - time) + 0.2 * down + phases)
    fields = np.stack([101_325 + 40 * wave, 1e-9 * wave], axis=2)
    fields[..., :2, :3] = np.nan
    return fields


def clips_of(root, split, **options):
    return FieldArrays(str(root), split, context=3, horizon=2, **options)


def saved(path, array):
    path.parent.mkdir(exist_ok=True)
    np.save(path, array)
    return str(path)


@pytest.fixture(scope='module')
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp('fields')
    data = ['--data-root', saved(folder / 'all.npy', waves())]
    command = ['train', 'simvp_fields', *data, '--work-dir', str(folder), '--max-iters', '30']
    assert main([*command, *CLIP, 'model.translator.depth=2']) == 0
    return folder


def score(run, folder, *arguments):
    config = str(run / 'simvp_fields.py')
    assert main(['test', config, *map(str, arguments), '--work-dir', str(folder)]) == 0
    return json.loads((folder / 'metrics.json').read_bytes())


def test_it_learns_and_is_scored_in_each_channels_units(run, tmp_path):
    report = score(run, tmp_path / 'ours', run, '--thresholds', 101_325)
    persistent = report['baselines']['persistence']
    assert report['relative_rmse'] < 0.9
    assert persistent['rmse'][0] / persistent['rmse'][1] == pytest.approx(4e10)
    assert report['csi_101325'][0] > persistent['csi_101325'][0]
    assert report['csi_101325'][1] is None

    clips = str(tmp_path / 'clips.npz')
    assert main(['clips', str(run / 'simvp_fields.py'), '--out', clips]) == 0
    copied = saved(tmp_path / 'copied.npy', np.load(clips)['context'][:, [-1, -1]])
    outside = score(run, tmp_path / 'copy', '--predictions', copied, '--thresholds', 101_325)
    assert outside['rmse'] == pytest.approx(persistent['rmse'], rel=1e-12, abs=0)
    runs = [str(tmp_path / name) for name in ('copy', 'ours')]
    assert main(['compare', *runs, '--out', str(tmp_path)]) == 0
    assert '| 1 | ours |' in (tmp_path / 'table.md').read_text()


def test_predictions_in_the_models_own_scale_are_refused(run, tmp_path, capsys):
    standardised = saved(tmp_path / 'z.npy', np.ones((2, 2, 2, 13, 21)))
    command = ['test', str(run / 'simvp_fields.py'), '--predictions', standardised]
    assert main([*command, '--work-dir', str(tmp_path)]) == 1
    assert "channel 0 is not in the data's units" in capsys.readouterr().err


def test_predict_keeps_the_units_and_the_layout(run, tmp_path):
    fields, out = waves(2, 9, seed=1), tmp_path / 'next.npy'
    for index in (0, slice(None)):
        seen = saved(tmp_path / 'seen.npy', fields[index, :4])
        assert main(['predict', str(run), seen, '--horizon', '5', '--out', str(out)]) == 0
        predicted, truth = np.load(out), fields[index, 4:]
        assert np.array_equal(np.isnan(predicted), np.isnan(truth))
        assert np.nanmean(np.abs(predicted - truth)[..., 0, 0, :, :]) < 12
    assert main(['predict', str(run), seen, '--out', str(tmp_path / 'next.png')]) == 0
    assert main(['predict', str(run), seen, '--out', seen]) == 1


def test_a_gap_does_not_spread(run):
    inferencer, whole = VideoPredictionInferencer(run), waves(1, 3)[0]
    gappy = whole.copy()
    gappy[-1, :, 8, 10] = np.nan
    first, second = inferencer([whole, gappy])['predictions']
    assert np.array_equal(np.isnan(first), np.isnan(second))
    assert np.nanmean(np.abs(first - second)[:, 0]) < 0.5


@pytest.mark.slow
def test_onnx_takes_the_datas_units_and_gaps(run, tmp_path):
    assert main(['export', str(run), '--out', str(tmp_path / 'a.onnx')]) == 0
    context = waves(1, 3).astype(np.float32)
    (future,) = onnxruntime.InferenceSession(tmp_path / 'a.onnx').run(None, dict(context=context))
    expected = init_model(run).rollout(torch.from_numpy(context), 2)
    np.testing.assert_allclose(future[:, :, 0], expected[:, :, 0], atol=0.1)


def test_the_scaling_is_of_the_training_data_alone(run):
    scaling, training = init_model(run).fields, waves()[:8]
    np.testing.assert_allclose(scaling.mean, np.nanmean(training, axis=(0, 1, 3, 4)))
    np.testing.assert_allclose(scaling.std, np.nanstd(training, axis=(0, 1, 3, 4)))


def test_trained_sequences_are_not_scored_under_another_name(run, tmp_path):
    shuffled = saved(tmp_path / 'shuffled.npy', waves()[::-1])
    clips = clips_of(shuffled, 'all', trained_on=run / 'model.safetensors')
    assert {clips[index]['video_id'] for index in range(len(clips))} == {0, 1}


@pytest.mark.parametrize('method', METHODS)
def test_missing_values_enter_no_loss(method, tmp_path):
    clips = clips_of(saved(tmp_path / 'a.npy', waves()), 'train')
    cfg = load_config(f'{method}_fields', {'clip.context': 3, 'clip.horizon': 2})
    cfg.model.fields.update(clips.measure_scaling())
    model = MODELS.build(dict(cfg.model, size=(13, 21), channels=2))
    data = default_collate([clips[0], clips[9]])
    data['gt_future'][:, :, 1, 5:] = torch.nan
    batch = model.prepare(model.data_preprocessor(data)['data_samples'])
    objective = dict(mcnet='generator', drnet='predict', msnet='joint').get(method, 'main')
    loss = getattr(model, f'loss_{objective}')
    before = loss(batch)['pixel']
    batch.future[batch.missing[:, 3:]] = 7
    assert 0 < before == loss(batch)['pixel']


@pytest.mark.parametrize('method', slow(*METHODS[1:]))
def test_every_method_trains_on_fields(method, tmp_path):
    data = saved(tmp_path / 'all.npy', waves())
    command = ['train', f'{method}_fields', '--data-root', data, '--work-dir', str(tmp_path)]
    assert main([*command, '--max-iters', '8', *CLIP]) == 0
    (predicted,) = VideoPredictionInferencer(tmp_path)(waves(1)[0])['predictions']
    assert np.array_equal(np.isnan(predicted), np.isnan(waves(1, 2)[0]))


@given(st.integers(1, 20), st.integers(1, 20), st.integers(-30, 30), st.sampled_from([1, 8, 32]))
def test_scaling_is_undone_exactly(height, width, power, multiple):
    scaling = FieldScaling(multiple, [3 * 10.0**power], [10.0**power])
    values = (3 + torch.randn(1, 2, 1, height, width)) * 10.0**power
    frames = scaling.encode(values, 2)
    assert not any(side % multiple for side in frames.shape[3:])
    torch.testing.assert_close(
        scaling.decode(frames, values), values, rtol=0, atol=10.0 ** (power - 5)
    )


def test_a_gap_in_the_context_is_never_filled_from_the_future():
    values = torch.tensor([torch.nan, torch.nan, 9.0]).view(1, 3, 1, 1, 1)
    assert (FieldScaling().encode(values, seen=2)[:, :2] == 0.5).all()


def test_scores_by_hand():
    nan, metric = np.nan, FieldMetrics(thresholds=[2], out_file=None)
    rows = dict(
        context=[[1, 3, 0, nan, 5], [1, nan, 0, nan, 5]],
        gt_future=[[2, 3, 0, 9, nan]],
        pred_future=[[2, 1, 2, nan, 0]],
    )
    sample = {key: torch.tensor(row)[:, None, None].float() for key, row in rows.items()}
    metric.process(None, [dict(sample, video_id=0)])
    model, persistent = metric.results[0][0][:, 0, 0].tolist()
    assert (model, persistent) == ([3, 8, 4, 1, 3], [3, 1, 1, 1, 2])
    assert metric.evaluate(1)['relative_rmse'] == pytest.approx(8**0.5)


def test_files_as_people_save_them_give_the_same_clips(tmp_path, fresh_cache):
    fields = waves().astype(np.float32)
    parts = dict(train=fields[:8], val=fields[8:9], test=fields[9:])
    np.savez_compressed(tmp_path / 'one.npz', data=fields, time=np.arange(8))
    np.savez(tmp_path / 'named.npz', **parts)
    saved(tmp_path / 'fortran.npy', np.asfortranarray(fields.astype('>f4')))
    for split, part in parts.items():
        saved(tmp_path / 'splits' / f'{split}.npy', part)
    for number, sequence in enumerate(fields):
        saved(tmp_path / 'runs' / f'run{number + 1}.npy', sequence)
    for name in ('one.npz', 'named.npz', 'fortran.npy', 'splits', 'runs'):
        np.testing.assert_array_equal(clips_of(tmp_path / name, 'test')[0]['inputs'], fields[9, :3])


def test_one_sequence_is_split_in_time(tmp_path):
    path = saved(tmp_path / 'a.npy', np.arange(60.0).reshape(60, 1, 1))
    frames = []
    for split in ('train', 'val', 'test'):
        clips = clips_of(path, split)
        frames += [clips[0]['inputs'].min(), clips[-1]['gt_future'].max()]
    assert (np.diff(frames) > 3).all()


@pytest.mark.parametrize(
    ('array', 'cause'),
    [
        (np.zeros((9, 9)), 'is not T H W'),
        (np.zeros((4, 1, 9, 9)), 'no train clips of 5 frames'),
        (np.zeros((30, 1, 9, 9), complex), 'real numbers'),
        (np.full((30, 1, 9, 9), np.inf), 'infinite values'),
        (np.full((30, 1, 9, 9), np.nan), 'only NaN'),
    ],
)
def test_a_bad_array_is_named_with_its_cause(array, cause, tmp_path):
    with pytest.raises(UserError, match=rf'a\.npy: .*{cause}'):
        clips_of(saved(tmp_path / 'a.npy', array), 'train').measure_scaling()
