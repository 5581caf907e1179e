import shutil
from collections import namedtuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support import moving_square, write_video

from mmvidpred.datasets import MSRAction, VideoFolder
from mmvidpred.datasets.splits import split_by_name, split_in_time
from mmvidpred.errors import UserError

CLIP = dict(context=3, horizon=2, size=16, channels=1)
SPLITS = ('train', 'val', 'test')


def numbered(root, name, video, frames):
    """An array whose every frame says which video and frame it is."""
    array = np.zeros((frames, 16, 16), np.uint8)
    array[:, 0, 0], array[:, 0, 1] = video, np.arange(frames)
    np.save(root / f'{name}.npy', array)


def frames_used(root, **settings):
    used = {}
    for split in SPLITS:
        dataset = VideoFolder(data_root=root, split=split, **{**CLIP, **settings})
        items = [dataset[i] for i in range(len(dataset))]
        frames = [frame for item in items for key in ('inputs', 'gt_future') for frame in item[key]]
        used[split] = {tuple(frame[0, 0, :2].tolist()) for frame in frames}
    return used


@pytest.mark.parametrize('lengths', [[100], [60, 8, 40], [6, 6, 7], [9] * 40])
@pytest.mark.parametrize('stride', [1, 2])
def test_no_frame_is_in_two_splits(tmp_path, lengths, stride):
    for video, length in enumerate(lengths):
        numbered(tmp_path, f'v{video}', video, length * stride)
    train, val, test = frames_used(tmp_path, stride=stride).values()
    assert train and val and test
    assert not train & val and not train & test and not val & test
    assert all(frame % stride == 0 for _, frame in train)


def test_adding_videos_moves_none(tmp_path):
    for video in range(60):
        numbered(tmp_path, f'v{video}', video, 5)
        if video == 39:
            before = frames_used(tmp_path)
    after = frames_used(tmp_path)
    assert all(before[split] <= after[split] for split in SPLITS)


@given(st.lists(st.text(min_size=1), min_size=11, max_size=30, unique_by=str.casefold))
def test_a_training_video_stays_one(names):
    before, after = split_by_name([[n] for n in names[:10]]), split_by_name([[n] for n in names])
    assert set(before) == set(after) == set(SPLITS)
    assert all(new == 'train' for old, new in zip(before, after, strict=False) if old == 'train')


@given(st.integers(1, 5000), st.integers(3, 50), st.integers(2, 20))
def test_time_splits_keep_a_gap(frames, length, gap):
    train, val, test = split_in_time(frames, length, gap).values()
    if test:
        assert min(map(len, (train, val, test))) >= length
        assert (val.start - train.stop, test.start - val.stop, test.stop) == (gap, gap, frames)
    else:
        assert (train, len(val)) == (range(frames), 0)


def test_mixed_folder_lists_what_it_cannot_use(tmp_path):
    write_video(tmp_path / 'a' / 'b' / 'Ünï 视频.MP4', moving_square(40, seed=1), fps=30)
    np.save(tmp_path / 'floats.npy', moving_square(40, 30, 20, seed=2) / 255)
    (tmp_path / 'frames').mkdir()
    for number, frame in enumerate(moving_square(12, seed=3)):
        Image.fromarray(frame).save(tmp_path / 'frames' / f'{number}.png')
    shutil.copy(tmp_path / 'floats.npy', tmp_path / 'floats (1).npy')
    np.save(tmp_path / 'nan.npy', np.full((9, 16, 16), np.nan))
    np.save(tmp_path / 'short.npy', moving_square(2))
    for name in ('empty.mov', '.DS_Store', '._floats.npy', 'notes.txt'):
        (tmp_path / name).touch()
    protocol = VideoFolder(data_root=tmp_path, split='train', **CLIP).metainfo
    assert protocol['videos'] == ['a/b/Ünï 视频.MP4', 'floats.npy', 'frames']
    assert protocol['problems'] == {
        'empty.mov': 'the file is empty',
        'floats (1).npy': 'a copy of floats.npy',
        'nan.npy': 'holds NaN or infinite values',
        'short.npy': 'too short: 2 frames of the 5 in a clip',
    }


def test_disk_space_is_checked_before_decoding(tmp_path, monkeypatch, fresh_cache):
    numbered(tmp_path, 'v', 0, 100)
    monkeypatch.setattr(shutil, 'disk_usage', lambda path: namedtuple('Usage', 'free')(1000))
    with pytest.raises(UserError, match='not enough disk space'):
        VideoFolder(data_root=tmp_path, split='train', **CLIP)
    assert not list(fresh_cache.rglob('*.bin'))


def msr_videos(root):
    return {s: MSRAction(data_root=root, split=s, **CLIP).metainfo['videos'] for s in SPLITS}


def test_msr_reads_persons_from_names(tmp_path):
    for person in (1, 2, 3, 6):
        numbered(tmp_path, f'a01_s{person:02}_e01_rgb', person, 6)
    found = {split: [name[5:7] for name in names] for split, names in msr_videos(tmp_path).items()}
    assert found == dict(train=['03'], val=['01'], test=['02', '06'])


@pytest.mark.parametrize(
    'text',
    [
        '1.npy 6\n2.npy 4\n3.npy 1\n',
        '\ufeffvideo;person\r\n"1.NPY";"6"\r\n\r\n2; 4\r\n3\t01\r\n;\r\n',
    ],
)
def test_msr_reads_persons_from_a_list(tmp_path, text):
    for video in (1, 2, 3):
        numbered(tmp_path, video, video, 6)
    with pytest.raises(UserError, match=r'1\.npy: its name gives no person'):
        msr_videos(tmp_path)
    (tmp_path / 'persons.txt').write_bytes(text.encode())
    assert msr_videos(tmp_path) == dict(train=['2.npy'], val=['3.npy'], test=['1.npy'])
