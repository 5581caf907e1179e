import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import write_idx

from mmvidpred.datasets import DrawnDigits, MovingMNIST, MovingMNISTFile
from mmvidpred.datasets.bouncing import bounce
from mmvidpred.errors import UserError


@pytest.fixture
def mnist(tmp_path):
    """Each digit is a flat square whose grey level tells which it is."""
    for prefix, levels in (('train', np.arange(1, 25)), ('t10k', np.arange(101, 105))):
        squares = np.broadcast_to(levels[:, None, None], (len(levels), 28, 28))
        write_idx(tmp_path / f'{prefix}-images-idx3-ubyte.gz', squares)
        write_idx(tmp_path / f'{prefix}-labels-idx1-ubyte.gz', levels % 10)
    return tmp_path


def test_splits_share_no_digit(mnist):
    seen = {}
    for split in ('train', 'val', 'test'):
        dataset = MovingMNIST(mnist, split, digits=1)
        seen[split] = {int(dataset[i]['inputs'].max()) for i in range(150)}
    assert seen == dict(train=set(range(1, 23)), val={23, 24}, test={101, 102, 103, 104})


def test_test_clips_are_fixed_and_training_clips_fresh():
    first, second, train = DrawnDigits('test'), DrawnDigits('test'), DrawnDigits('train')
    assert torch.equal(first[7]['gt_future'], second[7, 123]['gt_future'])
    assert torch.equal(train[7, 1]['inputs'], train[7, 1]['inputs'])
    assert not torch.equal(train[7, 1]['inputs'], train[7, 2]['inputs'])


def test_bounce_by_hand():
    path = bounce(np.array([[0.5, 0.85]]), np.array([0.0]), 4)
    assert path[:, 0, 1] == pytest.approx([0.95, 1.0, 0.9, 0.8])


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0, 6.28))
def test_digits_stay_in_the_frame(y, x, angle):
    path = bounce(np.array([[y, x]]), np.array([angle]), 60)
    assert 0 <= path.min() <= path.max() <= 1
    assert np.linalg.norm(np.diff(path, axis=0), axis=2).max() <= 0.1 + 1e-9


def test_public_file_is_time_first_and_splits_as_msnets(tmp_path):
    array = np.zeros((20, 50, 64, 64), np.uint8)
    array[..., 0, 0], array[..., 0, 1] = np.arange(20)[:, None], np.arange(50)
    np.save(tmp_path / 'mnist_test_seq.npy', array)
    splits = {name: MovingMNISTFile(tmp_path, name) for name in ('all', 'train', 'val', 'test')}
    assert {name: len(s) for name, s in splits.items()} == dict(all=50, train=38, val=2, test=10)
    assert splits['test'][0]['gt_future'][:, 0, 0, :2].tolist() == [[t, 40] for t in range(10, 20)]
    assert not splits['all'].metainfo['complete']


def test_missing_and_truncated_files(mnist):
    with pytest.raises(UserError, match='mmvidpred prepare mmnist'):
        MovingMNISTFile(mnist)
    path = mnist / 't10k-images-idx3-ubyte.gz'
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(UserError, match=r't10k-images.*truncated'):
        MovingMNIST(mnist, 'test')


def test_generated_clips_resemble_the_public_ones(real_data):
    dataset = MovingMNIST(real_data / 'mnist', 'test', max_clips=1000)
    black = np.mean([(dataset[i]['gt_future'] / 255).square().sum() / 10 for i in range(1000)])
    assert black == pytest.approx(174.2, abs=5)
