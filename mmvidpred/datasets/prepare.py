"""Where the public data sets come from."""

from pathlib import Path

from mmvidpred.datasets.kth import ACTIONS
from mmvidpred.datasets.moving_mnist import PUBLIC_FILE
from mmvidpred.io.download import download, unpack

_KTH = 'https://www.csc.kth.se/cvap/actions'
_MCNET = (
    'https://raw.githubusercontent.com/rubenvillegas/iclr2017mcnet/'
    '37f19d52f86e111bc634c15c2f1f54924df355a3/data/KTH'
)
_MNIST = 'https://ossci-datasets.s3.amazonaws.com/mnist'
_TORONTO = 'http://www.cs.toronto.edu/~nitish/unsupervised_video'

# Data set -> URL -> checksum. None is published for KTH's archives; their CRCs are checked.
SOURCES: dict[str, dict[str, str | None]] = {
    'kth': {
        f'{_MCNET}/train_data_list_trimmed.txt': (
            'sha256:958f4b6f7f13127a835e7426fa929fbb63ad96ea4baf630149b4849222198329'
        ),
        f'{_MCNET}/test_data_list.txt': (
            'sha256:3ad055328011a51c76eac9b5564cb0fef6073ed58cdd0dc92966e53a937d7913'
        ),
        **{f'{_KTH}/{action}.zip': None for action in ACTIONS},
    },
    'mmnist': {
        f'{_MNIST}/train-images-idx3-ubyte.gz': (
            'sha256:440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609'
        ),
        f'{_MNIST}/train-labels-idx1-ubyte.gz': (
            'sha256:3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c'
        ),
        f'{_MNIST}/t10k-images-idx3-ubyte.gz': (
            'sha256:8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6'
        ),
        f'{_MNIST}/t10k-labels-idx1-ubyte.gz': (
            'sha256:f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6'
        ),
        f'{_TORONTO}/{PUBLIC_FILE}': 'md5:be083ec986bfe91a449d63653c411eb2',
    },
}


def prepare(dataset: str, root: Path, mirror: str | None = None) -> None:
    """Download and unpack whatever ``root`` still lacks.

    Args:
        mirror: A URL under which all the files lie, by their own names.
    """
    for url, checksum in SOURCES[dataset].items():
        path = root / url.rsplit('/', 1)[1]
        url = f'{mirror.rstrip("/")}/{path.name}' if mirror else url
        unpacked = root / path.stem / '.unpacked'
        if path.suffix != '.zip':
            download(url, path, checksum)
        elif not unpacked.exists():
            unpack(download(url, path, checksum), unpacked.parent, '.avi')
            unpacked.touch()
