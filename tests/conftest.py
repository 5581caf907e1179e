import os
import socket
from pathlib import Path

import pytest
import torch
from hypothesis import settings
from marks import slow
from mmengine.registry import init_default_scope
from support import METHODS, NO_LAYERS, serve, tiny

from mmvidpred.apis.running import train

SLOW_METHODS = ('trajgru', 'frnn')
CASES = [*(name for name in METHODS if name not in SLOW_METHODS), *slow(*SLOW_METHODS)]

settings.register_profile('quick', derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile('quick')


def pytest_addoption(parser):
    parser.addoption('--cuda', action='store_true', help='let tests/test_cuda.py see the GPUs')


def pytest_configure(config):
    if not config.getoption('--cuda'):  # the other tests expect the CPU's exact results
        os.environ['CUDA_VISIBLE_DEVICES'] = ''


@pytest.fixture(scope='session', autouse=True)
def own_cache(tmp_path_factory):
    os.environ['MMVIDPRED_CACHE'] = str(tmp_path_factory.mktemp('cache'))
    os.environ.pop('MMVIDPRED_DEBUG', None)
    os.environ['no_proxy'] = '127.0.0.1'


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    resolve = socket.getaddrinfo

    def checked(host, *args, **kwargs):
        assert host in ('127.0.0.1', 'localhost'), f'tests must not reach {host}'
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, 'getaddrinfo', checked)


@pytest.fixture(autouse=True)
def seeded():
    init_default_scope('mmvidpred')
    torch.manual_seed(0)


@pytest.fixture
def fresh_cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp('cache')
    monkeypatch.setenv('MMVIDPRED_CACHE', str(folder))
    return folder


@pytest.fixture
def real_data():
    """A folder with kth/, mnist/ and videos/, which are not ours to ship."""
    root = Path(os.environ.get('MMVIDPRED_TEST_DATA', 'data'))
    if not all((root / name).is_dir() for name in ('kth', 'mnist', 'videos')):
        pytest.skip('set MMVIDPRED_TEST_DATA to run on real data')
    return root


@pytest.fixture
def server():
    with serve() as running:
        yield running


@pytest.fixture(params=CASES)
def method(request):
    return request.param


@pytest.fixture(params=[*CASES, *NO_LAYERS])
def recipe(request):
    return request.param


@pytest.fixture(scope='session')
def trained(tmp_path_factory):
    """Method -> the work folder of a tiny finished run, with a checkpoint of every iteration."""
    folders = {}

    def run(method):
        if method not in folders:
            folder = tmp_path_factory.mktemp(method)
            train(tiny(method, folder, {'default_hooks.checkpoint.interval': 1}))
            folders[method] = folder
        return folders[method]

    return run
