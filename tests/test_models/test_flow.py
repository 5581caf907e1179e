"""PWC-Net runs here on a seeded stand-in for its weights: these test wiring, not quality."""

import itertools
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
import torch
from support import tensors, tiny

from mmvidpred.apis import init_model
from mmvidpred.apis.running import test as run_test
from mmvidpred.apis.running import train
from mmvidpred.errors import UserError
from mmvidpred.io.pixels import to_tensor
from mmvidpred.models.flow import DISFlow, PWCNet
from mmvidpred.models.flow.correlation import Correlation
from mmvidpred.models.flow.pwcnet import build_network


@pytest.fixture(scope='module')
def stand_in(tmp_path_factory):
    torch.manual_seed(0)
    path = tmp_path_factory.mktemp('pwc') / 'pwcnet.pth'
    content = dict(meta=dict(iter=1), state_dict=build_network().state_dict())
    torch.save(content, path, _use_new_zipfile_serialization=False)
    return path


def texture(height, width):
    noise = np.random.default_rng(0).integers(0, 255, (height // 4, width // 4, 3), np.uint8)
    picture = cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC)
    return np.stack([np.roll(picture, (t, 2 * t), (0, 1)) for t in range(3)])


def test_correlation_equals_its_definition():
    first, second = torch.randn(2, 2, 3, 4, 5)
    expected = torch.zeros(2, 5, 5, 4, 5)
    for dy, dx, y, x in itertools.product(range(-2, 3), range(-2, 3), range(4), range(5)):
        if 0 <= y + dy < 4 and 0 <= x + dx < 5:
            products = first[:, :, y, x] * second[:, :, y + dy, x + dx]
            expected[:, dy + 2, dx + 2, y, x] = products.sum(dim=1)
    torch.testing.assert_close(Correlation(2)(first, second), expected)


def test_adapter_equals_mmflows_own_prediction(stand_in):
    adapter, frames = PWCNet(stand_in), texture(64, 128)
    assert sum(p.numel() for p in adapter.parameters()) == 9_374_274
    assert 'mmcv.ops' not in sys.modules
    from mmflow.structures import FlowDataSample

    bgr = torch.from_numpy(frames[..., ::-1].copy()).permute(0, 3, 1, 2)
    meta = dict(img_shape=(64, 128), ori_shape=(64, 128))
    theirs = []
    for pair in (bgr[:2], bgr[1:]):  # MMFlow finishes only the first sample of a batch
        data = dict(inputs=[pair], data_samples=[FlowDataSample(metainfo=meta)])
        theirs.append(adapter.network.test_step(data)[0].pred_flow_fw)
    ours = adapter.estimate(to_tensor(frames))
    torch.testing.assert_close(ours, torch.stack([flow.data for flow in theirs]), atol=2e-4, rtol=0)
    assert not torch.allclose(ours, adapter.estimate(to_tensor(frames).flip(1)), atol=2e-3, rtol=0)


def test_weights_from_a_url_are_fetched_once(stand_in, server, fresh_cache):
    server.files['pwc.pth'] = stand_in.read_bytes()
    identities = {PWCNet(f'{server.url}/pwc.pth').identity() for _ in range(2)}
    assert identities == {PWCNet(stand_in).identity()}
    assert len(server.requests) == 1


def test_pwcnet_never_runs_without_weights(server, tmp_path):
    torch.save(dict(state_dict={'other': torch.ones(1)}), tmp_path / 'other.pth')
    for source in (f'{server.url}/gone.pth', tmp_path / 'gone.pth', tmp_path / 'other.pth'):
        with pytest.raises(UserError, match='seenet_kth_dis'):
            PWCNet(source)
    with pytest.raises(UserError, match='seenet_kth_dis'):
        PWCNet()(torch.rand(1, 2, 1, 64, 64))


@pytest.mark.parametrize('already_cached', [False, True])
def test_a_bad_download_is_not_kept(stand_in, server, fresh_cache, already_cached):
    url, whole = f'{server.url}/pwc.pth', stand_in.read_bytes()
    server.files['pwc.pth'] = whole if already_cached else b'<html>Please log in</html>'
    if already_cached:
        PWCNet(url)
        next(fresh_cache.rglob('pwcnet.pth')).write_bytes(whole[:1000])
    else:
        with pytest.raises(UserError, match='the download was discarded'):
            PWCNet(url)
    server.files['pwc.pth'] = whole
    assert PWCNet(url).has_weights


def test_a_compiled_correlation_is_not_used_on_a_cpu(monkeypatch):
    class OnlyForCuda(torch.nn.Module):
        kernel_size = 1

        def forward(self, first, second):
            raise RuntimeError('implementation for device cpu not found')

    build_network()
    blocks = sys.modules['mmflow.models.utils.correlation_block']
    monkeypatch.setattr(blocks, 'build_operators', lambda cfg: OnlyForCuda())
    estimator = PWCNet()
    estimator.has_weights = True
    assert estimator(torch.rand(1, 2, 1, 64, 64)).isfinite().all()


@pytest.mark.parametrize('zipped', [True, False])
def test_downloaded_weights_cannot_run_code(zipped, server, tmp_path):
    class Payload:
        def __reduce__(self):
            return Path.touch, (tmp_path / 'ran',)

    content = dict(state_dict={}, meta=Payload())
    torch.save(content, tmp_path / 'bad.pth', _use_new_zipfile_serialization=zipped)
    server.files['bad.pth'] = (tmp_path / 'bad.pth').read_bytes()
    with pytest.raises(UserError, match='refused'):
        PWCNet(f'{server.url}/bad.pth')
    assert not (tmp_path / 'ran').exists()


def test_seenet_trains_with_pwcnet_and_its_file_needs_no_other(stand_in, tmp_path):
    flow = dict(_delete_=True, type='PWCNet', checkpoint=str(stand_in))
    cfg = tiny('seenet', tmp_path, {'model.flow': flow, 'train_cfg.max_iters': 4})
    weights = train(cfg)
    original = torch.load(stand_in, weights_only=False)['state_dict']
    stored = tensors(weights)
    assert all(torch.equal(stored[f'flow.network.{k}'], v) for k, v in original.items())
    cfg.model.flow.checkpoint = 'no/such/file.pth'
    assert run_test(cfg, weights)['psnr'] > 0
    assert init_model(weights).rollout(torch.rand(1, 4, 1, 32, 32), 2).isfinite().all()


@pytest.mark.parametrize('size', [(64, 64), (32, 96)])
def test_dis_finds_a_known_shift(size):
    flow = DISFlow()(to_tensor(texture(*size))[None])
    assert flow.shape == (1, 2, 2, *size)
    assert flow[0].flatten(2).median(dim=2).values.tolist() == [pytest.approx([2, 1], abs=0.1)] * 2
