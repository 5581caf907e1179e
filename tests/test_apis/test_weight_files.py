"""Stored models open whole, and never run anything."""

import json
import sys
from pathlib import Path

import pytest
import safetensors.torch
import torch
from support import ROOT, saved, tiny

from mmvidpred.apis import init_model
from mmvidpred.apis.running import test as run_test
from mmvidpred.apis.running import train
from mmvidpred.cli import main
from mmvidpred.config import load_config
from mmvidpred.errors import UserError
from mmvidpred.io.weights import read_checkpoint, read_weights, save_weights
from mmvidpred.models.heads import WarpingGenerator
from mmvidpred.registry import MODELS

FIXTURES = ROOT / 'tests' / 'fixtures'


@pytest.mark.parametrize('name', ['weights_v1.safetensors', 'checkpoint_v1.pth'])
def test_every_released_format_opens_and_predicts_as_it_did(name):
    context = torch.linspace(0, 40, 3 * 1024).sin().abs().view(1, 3, 1, 32, 32)
    expected = json.loads((FIXTURES / 'expected.json').read_text())[name]
    predicted = init_model(FIXTURES / name).rollout(context, 2)
    assert predicted.flatten()[::137].tolist() == pytest.approx(expected, abs=1e-4)


def test_a_released_checkpoint_resumes(tmp_path):
    cfg = load_config(FIXTURES / 'checkpoint_v1.py', {'work_dir': str(tmp_path)})
    weights = train(cfg, resume=str(FIXTURES / 'checkpoint_v1.pth'))
    assert read_weights(weights).training['iterations'] == 6


def of_format_1(path):
    context = torch.zeros(1, 4, 1, 32, 32)
    for time in range(4):
        context[0, time, 0, 10:18, 4 + 2 * time : 12 + 2 * time] = torch.linspace(0.3, 1, 8)
    return init_model(path).rollout(context, 2)[0, :, 0, 12:17:2, 8:24:2].flatten().tolist()


@pytest.mark.parametrize('method', sorted(path.stem for path in FIXTURES.glob('format_1/*.py')))
def test_format_1_of_every_method_predicts_tests_and_resumes_as_it_did(method, tmp_path):
    """The files are what 0.2.0 left: its config, a late checkpoint and the final weights."""
    stem = FIXTURES / 'format_1' / method
    expected = json.loads(stem.with_name('expected.json').read_text())[method]
    for suffix, values in expected.items():
        assert of_format_1(stem.with_suffix(f'.{suffix}')) == pytest.approx(values, abs=1e-5)
    cfg = load_config(stem.with_suffix('.py'), {'work_dir': str(tmp_path)})
    resumed = train(cfg, resume=str(stem.with_suffix('.pth')))
    # Muon rounds to 16 bits where the processor has them, so the last steps may differ slightly.
    assert of_format_1(resumed) == pytest.approx(expected['safetensors'], abs=5e-3)
    assert run_test(cfg, stem.with_suffix('.safetensors'))['psnr'] > 0


@pytest.mark.parametrize('stored', ['format 1', 'format 2'])
def test_a_changed_default_changes_no_stored_model(stored, trained, monkeypatch, tmp_path):
    old = FIXTURES / 'format_1' / 'msnet'
    weights = old.with_suffix('.safetensors') if stored == 'format 1' else trained('msnet')
    cfg = load_config(old.with_suffix('.py')) if stored == 'format 1' else tiny('msnet', tmp_path)
    monkeypatch.setattr(WarpingGenerator.__init__, '__defaults__', (None, (1, 2), 99.0))
    assert MODELS.build(cfg.model).generator.reach == 99
    assert init_model(weights).generator.reach == 12
    assert init_model(weights, config=cfg).generator.reach == 12


@pytest.mark.parametrize('hidden', [8000, 10**9])
def test_a_model_larger_than_its_tensors_is_never_filled(trained, tmp_path, monkeypatch, hidden):
    weights = read_weights(trained('msnet') / 'model.safetensors')
    weights.model['path_lstm']['hidden'], weights.tensors, filled = hidden, {}, [0]
    save_weights(tmp_path / 'big.safetensors', weights)
    monkeypatch.setattr(torch.nn.init, 'kaiming_uniform_', lambda x, **_: filled.append(x.numel()))
    with pytest.raises(UserError, match=r'big\.safetensors: .*(far larger|refused)'):
        init_model(tmp_path / 'big.safetensors')
    assert max(filled) < 10**5


def test_a_pickle_with_code_is_refused(trained, tmp_path):
    class Payload:
        def __reduce__(self):
            return Path.touch, (tmp_path / 'ran',)

    checkpoint = read_checkpoint(trained('msnet') / 'iter_2.pth')
    torch.save({**checkpoint, 'extra': Payload()}, path := tmp_path / 'bad.pth')
    cfg = tiny('msnet', tmp_path / 'run')
    for load in (init_model, lambda file: train(cfg, resume=str(file))):
        with pytest.raises(UserError, match='refused'):
            load(path)
    assert not (tmp_path / 'ran').exists()


def test_config_text_in_a_checkpoint_is_not_executed(trained, tmp_path):
    checkpoint = read_checkpoint(trained('convlstm') / 'iter_5.pth')
    text = f'open({str(tmp_path / "ran")!r}, "w")'
    checkpoint['meta'].update(config=text, cfg=text)
    torch.save(checkpoint, tmp_path / 'c.pth')
    assert train(tiny('convlstm', tmp_path / 'run'), resume=str(tmp_path / 'c.pth')).exists()
    assert not (tmp_path / 'ran').exists()


@pytest.mark.parametrize(
    'part',
    [
        dict(type='trap.run'),
        dict(type='os.system', command='true'),
        dict(type='torch.nn.Identity'),
        dict(type='MSELoss', _scope_='trap'),
        dict(type=['trap.run']),
        dict(type='MSELoss', nested=[[dict(type='trap.run')]]),
    ],
)
@pytest.mark.parametrize('key', [None, 'pixel_loss', 'data_preprocessor'])
def test_a_stored_type_reaches_only_registered_modules(trained, tmp_path, monkeypatch, part, key):
    (tmp_path / 'trap.py').write_text('def run(): pass')
    monkeypatch.syspath_prepend(tmp_path)
    weights = read_weights(trained('msnet') / 'model.safetensors')
    weights.model = {**weights.model, key: part} if key else part
    save_weights(tmp_path / 'bad.safetensors', weights)
    with pytest.raises(UserError, match='refused'):
        init_model(tmp_path / 'bad.safetensors')
    assert 'trap' not in sys.modules


def test_a_stored_url_is_not_fetched(trained, tmp_path, server):
    weights = read_weights(trained('seenet') / 'model.safetensors')
    weights.model['flow'] = dict(type='PWCNet', checkpoint=f'{server.url}/a')
    weights.model['init_cfg'] = dict(type='Pretrained', checkpoint=f'{server.url}/b')
    save_weights(tmp_path / 'bad.safetensors', weights)
    with pytest.raises(UserError, match='do not fit'):
        init_model(tmp_path / 'bad.safetensors')
    assert not server.requests


@pytest.mark.parametrize(
    ('metadata', 'message'),
    [
        ({'mmvidpred': '{"format_version": 99}'}, 'needs a newer'),
        (None, 'not written by mmvidpred'),
    ],
)
def test_foreign_files_say_what_they_are(tmp_path, metadata, message):
    safetensors.torch.save_file({'a': torch.ones(1)}, tmp_path / 'a.safetensors', metadata)
    with pytest.raises(UserError, match=message):
        init_model(tmp_path / 'a.safetensors')


def test_testing_needs_weights_that_fit(trained, tmp_path, capsys):
    config = saved(tiny('seenet', tmp_path), tmp_path)
    own, other = (str(trained(name) / 'model.safetensors') for name in ('seenet', 'msnet'))
    (tmp_path / 'cut.safetensors').write_bytes(Path(own).read_bytes()[:-50])
    for arguments, message in [
        ([], 'needs weights'),
        ([other], 'do not fit'),
        ([own, '--cfg-options', 'model.flow_scale=9'], 'model.flow_scale is'),
        ([str(tmp_path / 'cut.safetensors')], 'truncated'),
    ]:
        assert main(['test', config, *arguments]) == 1
        assert message in capsys.readouterr().err
    assert not (tmp_path / 'metrics.json').exists()


def test_a_model_can_be_tested_at_a_longer_horizon(trained, tmp_path):
    config = saved(tiny('seenet', tmp_path), tmp_path)
    assert main(['test', config, str(trained('seenet')), '--cfg-options', 'clip.horizon=7']) == 0
    assert len(json.loads((tmp_path / 'metrics.json').read_text())['per_frame']['psnr']) == 7
