import hashlib
import io
import zipfile

import pytest

from mmvidpred.cli import main
from mmvidpred.datasets import prepare
from mmvidpred.errors import UserError
from mmvidpred.io.download import download

BODY = bytes(range(256)) * 40
CHECKSUM = f'sha256:{hashlib.sha256(BODY).hexdigest()}'


@pytest.mark.parametrize('ranges', [True, False])
def test_interrupted_download_continues(server, tmp_path, ranges):
    server.files['f'], server.cut['f'], server.ranges = BODY, 1000, ranges
    with pytest.raises(UserError, match='run again'):
        download(f'{server.url}/f', tmp_path / 'f', CHECKSUM)
    assert not (tmp_path / 'f').exists()
    for _ in range(2):
        assert download(f'{server.url}/f', tmp_path / 'f', CHECKSUM).read_bytes() == BODY
    assert server.requests == [('f', None), ('f', 'bytes=1000-')]


def test_wrong_checksum_is_discarded(server, tmp_path):
    server.files['f'] = BODY[::-1]
    with pytest.raises(UserError, match='wrong checksum'):
        download(f'{server.url}/f', tmp_path / 'f', CHECKSUM)
    server.files['f'] = BODY
    assert download(f'{server.url}/f', tmp_path / 'f', CHECKSUM).read_bytes() == BODY


def archive(*names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, 'w') as zipped:
        for name in names:
            zipped.writestr(name, name)
    return buffer.getvalue()


@pytest.mark.parametrize('dataset', ['kth', 'mmnist'])
def test_prepare_can_be_run_again(server, tmp_path, monkeypatch, dataset):
    sources = {url: checksum and CHECKSUM for url, checksum in prepare.SOURCES[dataset].items()}
    monkeypatch.setitem(prepare.SOURCES, dataset, sources)
    names = [url.rsplit('/', 1)[1] for url in sources]
    zipped = archive('a.avi', '../../escape.avi', 'run.sh')
    server.files = {name: zipped if name.endswith('.zip') else BODY for name in names}
    server.cut[names[-1]] = 50
    root = tmp_path / 'deep' / 'data'
    command = ['prepare', dataset, '--data-root', str(root), '--mirror', server.url]
    assert [main(command) for _ in range(3)] == [1, 0, 0]
    assert len(server.requests) == len(names) + 1
    assert all((root / name).read_bytes() == server.files[name] for name in names)
    if dataset == 'kth':
        unpacked = {path.name for path in (root / 'walking').glob('[!.]*')}
        assert unpacked == {'a.avi', 'escape.avi'}
        assert not list(tmp_path.glob('*/*.avi'))
