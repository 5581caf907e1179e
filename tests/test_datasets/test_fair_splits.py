"""The user's own splits come first, and no trained frame is ever scored."""

import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, wandering, write_pictures, write_video

from mmvidpred.cli import main
from mmvidpred.datasets import VideoFolder
from mmvidpred.datasets.copies import find_shared_frames
from mmvidpred.datasets.own_splits import find_own_splits
from mmvidpred.datasets.signatures import CHECKSUM, Signature, sign_frame
from mmvidpred.errors import UserError
from mmvidpred.io.pixels import fit
from mmvidpred.io.weights import Weights, save_weights

CLIP = dict(context=3, horizon=2, size=32, channels=1)


def folder(root, split, **settings):
    return VideoFolder(data_root=root, split=split, **{**CLIP, **settings})


def names(root, split, **settings):
    return folder(root, split, **settings).metainfo['videos']


def fill(root, files, frames=20):
    for seed, name in enumerate(files):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        np.save(root / name, wandering(frames, seed))
    return root


def halved(frames):
    return np.stack([fit(frame, (24, 32), 3) for frame in frames])


def weights_of(dataset, path, signed=True):
    """A model that has trained on the dataset; without signatures, as 0.2.0 stored it."""
    record = vars(dataset.record)
    training = dict(
        iterations=1, data='a folder', **{k: record[k] for k in list(record)[: 1 + signed]}
    )
    save_weights(path, Weights({}, dict(type='CopyLast', **CLIP), training))
    return str(path)


@pytest.mark.parametrize(
    'spelling',
    [
        ('train/{}', 'val/{}', 'test/{}'),
        ('Training/{}', 'Validation/{}', 'Testing/{}'),
        ('a/train_set/b/{}', 'a/valid/{}', 'c/test-videos/{}'),
        ('kth_train/{}', 'kth_dev/{}', 'kth_test/{}'),
    ],
)
def test_folders_are_the_splits(tmp_path, spelling):
    expected = [[form.format(f'{n}.npy') for n in range(2)] for form in spelling]
    fill(tmp_path, sum(expected, []))  # noqa: RUF017
    assert [names(tmp_path, split) for split in ('train', 'val', 'test')] == expected


@pytest.mark.parametrize(
    'files',
    [['test.mp4', 'a.mp4'], ['train/a.mp4', 'car/a.mp4'], ['fire_test1.mp4', 'droid_train1.mp4']],
)
def test_a_name_that_only_has_the_word_is_no_split(tmp_path, files):
    assert find_own_splits(tmp_path, files) is None


@pytest.mark.parametrize(
    'text',
    [
        'b/2.npy\nb/my 3.npy\n',
        '\ufeffpath,label\r\n"B\\2.NPY",0\r\n\r\nb\\my 3.npy,1\r\n',
        '# held out\n2 1\nmy 3 0\n',
        '0;/home/me/data/b/2.npy\n1;./b/my 3.npy\n',
    ],
)
def test_lists_are_the_splits(tmp_path, text):
    (tmp_path / 'testlist01.txt').write_bytes(text.encode())
    found = find_own_splits(tmp_path, ['a/0.npy', 'a/1.npy', 'b/2.npy', 'b/my 3.npy'])
    assert (found.splits, found.missing) == ({'b/2.npy': 'test', 'b/my 3.npy': 'test'}, {})


def test_a_table_of_splits_and_a_listed_video_that_is_missing(tmp_path):
    fill(tmp_path, ['0.npy', '1.npy', '2.npy'])
    (tmp_path / 'splits.csv').write_text('video,split\n0.npy,train\n1.npy,test\n9.npy,test\n')
    about = folder(tmp_path, 'test').metainfo
    assert (about['videos'], about['complete']) == (['1.npy'], False)
    assert about['problems'] == {'2.npy': 'in none of your own lists', '9.npy,test': 'missing'}


def test_a_list_that_cannot_be_read_is_not_passed_over(tmp_path):
    (tmp_path / 'test.txt').write_text('a.npy\n', encoding='utf-16')
    with pytest.raises(UserError, match=r'test\.txt: names no video'):
        find_own_splits(tmp_path, ['a.npy'])


def test_validation_comes_out_of_training_where_there_is_none(tmp_path):
    fill(tmp_path, ['train/0.npy', 'train/1.npy', 'test/2.npy'])
    assert names(tmp_path, 'val') == names(tmp_path, 'train') == ['train/0.npy', 'train/1.npy']
    frames = folder(tmp_path, 'test').frames
    assert frames['train']['train/0.npy'].stop < frames['val']['train/0.npy'].start
    assert frames['test'] == {'test/2.npy': range(20)}


def test_a_test_video_that_repeats_training_frames_is_left_out(tmp_path):
    fill(tmp_path, ['train/0.npy', 'val/1.npy', 'test/2.npy'], frames=60)
    write_video(tmp_path / 'test' / 'cut.mp4', wandering(60, seed=0)[20:45])
    about = folder(tmp_path, 'test').metainfo
    assert (about['videos'], about['complete']) == (['test/2.npy'], False)
    assert about['problems'] == {'test/cut.mp4': 'repeats frames of train/0.npy, a train video'}


def test_twins_share_a_split(tmp_path):
    fill(tmp_path, [f'{n}.npy' for n in range(12)])
    for n in range(12):
        write_video(tmp_path / f'sent {n + 50}.mp4', halved(wandering(20, n)))
    for split in ('train', 'val', 'test'):
        found = names(tmp_path, split)
        assert {f'sent {int(n[:-4]) + 50}.mp4' for n in found if 'npy' in n} == {
            n for n in found if 'sent' in n
        }


def signature(frames, name=0):
    return Signature(np.stack([sign_frame(frame) for frame in frames]), [name])


@given(st.integers(0, 1000), st.integers(0, 60), st.integers(16, 40), st.integers(1, 2))
def test_overlapping_stretches_are_found_and_others_are_not(seed, first, length, step):
    recording = wandering(200, seed)
    known = Signature.unpack(signature(recording[:100]).pack(step), 1000)
    noise = np.random.default_rng(seed).integers(0, 4, recording.shape, np.uint8)
    later, other = recording[100:], wandering(100, seed + 1)
    videos = [(recording + noise)[first : first + step * length], later, other]
    found = find_shared_frames([known], [signature(v, name) for name, v in enumerate(videos, 1)])
    assert found == {(0, 0): -first}


def test_another_frame_rate_is_a_copy():
    recording = wandering(90)
    assert find_shared_frames([signature(recording)], [signature(recording[::3])]) == {(0, 0): None}


@pytest.mark.parametrize('settings', [{}, dict(size=48, channels=3), dict(stride=2)])
def test_no_trained_frame_is_scored_after_saving_again(tmp_path, settings):
    before = fill(tmp_path / 'before', [f'{n}.npy' for n in range(4)], frames=100)
    weights = weights_of(folder(before, 'train', **settings), tmp_path / 'w.safetensors')
    for n in range(6):
        write_video(tmp_path / 'after' / f'renamed {n}.mp4', halved(wandering(100, n)))
    dataset = folder(tmp_path / 'after', 'all', trained_on=weights)
    trained = 68 if 'stride' in settings else 74
    assert [video.starts[0].start for video in dataset.videos] == [trained] * 4 + [0] * 2


def test_trained_frames_that_stand_still_are_recognised_by_the_rest_of_their_video(tmp_path):
    clip = wandering(100)
    clip[:80] = clip[80]
    weights = weights_of(
        folder(write_video(tmp_path / 'a.mp4', clip), 'train'), tmp_path / 'w.safetensors'
    )
    dataset = folder(write_video(tmp_path / 'b.mp4', halved(clip)), 'all', trained_on=weights)
    assert dataset.locate(0) == (0, 74)


def test_a_folder_is_tested_whole_only_if_the_model_never_trained_on_it(tmp_path):
    root = fill(tmp_path / 'videos', [f'{n}.npy' for n in range(12)])
    weights = weights_of(folder(root, 'train'), tmp_path / 'w.safetensors')
    assert names(root, 'unseen', trained_on=weights) == names(root, 'test')
    for n in range(12):
        write_video(tmp_path / 'new' / f'{n}.mp4', wandering(20, 100 + n))
    assert len(names(tmp_path / 'new', 'unseen', trained_on=weights)) == 12


def test_weights_without_signatures_keep_the_held_out_split_and_say_why(tmp_path):
    root = fill(tmp_path / 'videos', [f'{n}.npy' for n in range(12)])
    weights = weights_of(folder(root, 'train'), tmp_path / 'w.safetensors', signed=False)
    assert set(names(root, 'all', trained_on=weights)).isdisjoint(names(root, 'train'))
    for n in range(12):
        write_video(tmp_path / 'new' / f'{n}.mp4', wandering(20, n))
    about = folder(tmp_path / 'new', 'unseen', trained_on=weights).metainfo
    assert about['split'] == 'test' and '0.2.0' in about['notes'][0]


def test_the_command_says_what_it_scores_and_reads_no_work_folder(tmp_path, capsys):
    root = fill(tmp_path / 'videos', [f'{n}.npy' for n in range(12)])
    bases = [f'{ROOT}/configs/_base_/{name}.py' for name in ('datasets/videos', 'default_runtime')]
    (tmp_path / 'copy.py').write_text(
        f"_base_ = {bases}\nclip, model = {CLIP}, dict(type='CopyLast')\ntrain_dataloader = None\n"
    )

    def score(work_dir, *options):
        where = ['--data-root', str(root), '--work-dir', str(work_dir)]
        assert main(['test', str(tmp_path / 'copy.py'), *where, *options]) == 0
        return json.loads((work_dir / 'metrics.json').read_text())['protocol']

    whole = score(root / 'run')
    assert 'all: 12 videos, 96 clips' in capsys.readouterr().out
    assert score(root) == score(root) == score(tmp_path / 'run') == whole
    assert score(root, '--split', 'test')['videos'] == names(root, 'test')
    assert 'train: ' in capsys.readouterr().out
    where = ['--data-root', str(root), '--work-dir', str(root), '--dump', str(root / '3.npy')]
    assert main(['test', str(tmp_path / 'copy.py'), *where]) == 1
    assert '3.npy: is the input' in capsys.readouterr().err


@pytest.mark.parametrize('stride', [1, 2])
def test_no_clip_spans_a_gap(tmp_path, stride):
    numbers = [*range(21), *range(115, 140)]
    frames = np.array(numbers, np.uint8)[:, None, None] * np.ones((32, 32), np.uint8)
    write_pictures(tmp_path, [f'{n}.png' for n in numbers], frames + 2)
    dataset = folder(tmp_path, 'all', stride=stride)
    clips = [dataset[i] for i in range(len(dataset))]
    assert {int(c['gt_future'][-1].max() - c['inputs'][0].max()) for c in clips} == {4 * stride}
    assert {int(c['inputs'].max()) > 100 for c in clips} == {True, False}


def test_every_file_that_could_be_a_video_is_read_or_listed(tmp_path):
    write_video(tmp_path / '@someone.mp4', wandering(9, 1))
    shutil.move(write_video(tmp_path / 'a.h264', wandering(9, 2)), tmp_path / 'camera.dat')
    np.savez(tmp_path / 'frames.npz', frames=wandering(9, 3), times=np.arange(9))
    np.savez(tmp_path / 'two.npz', a=wandering(9), b=wandering(9))
    write_pictures(tmp_path / 'photos', ['cat.png', 'dog.png'], wandering(2))
    (tmp_path / 'archive.zip').write_bytes(b'PK')
    about = folder(tmp_path, 'all').metainfo
    assert about['videos'] == ['@someone.mp4', 'camera.dat', 'frames.npz']
    assert list(about['problems']) == ['archive.zip', 'photos/cat.png', 'two.npz']


def test_signatures_are_part_of_the_weight_format():
    assert CHECKSUM == 0xA86360C6
