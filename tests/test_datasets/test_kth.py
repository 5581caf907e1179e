import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from support import moving_square, write_video

from mmvidpred.cli import main
from mmvidpred.datasets import KTH
from mmvidpred.datasets.kth import PERSONS, describe_departure, read_segments, scored_starts
from mmvidpred.errors import UserError
from mmvidpred.models.flow import DISFlow

WALK, RUN, BOX = 'person17_walking_d1', 'person18_running_d2', 'person01_boxing_d1'


def film(root, name, frames, seed=0):
    path = root / name.split('_')[1] / f'{name}_uncomp.avi'
    return write_video(path, moving_square(frames, seed=seed), 'mpeg4')


@pytest.fixture
def root(tmp_path):
    (tmp_path / 'train_data_list_trimmed.txt').write_text(f'{BOX} 1 40\n')
    (tmp_path / 'test_data_list.txt').write_bytes(
        f'\ufeff{WALK} 1 80\r\n\r\n{RUN}\t5 45 \r\n'.encode()
    )
    for name, frames in ((WALK, 80), (RUN, 45), (BOX, 40)):
        film(tmp_path, name, frames)
    return tmp_path


def starts(dataset):
    return [dataset.locate(index) for index in range(len(dataset))]


def test_splits_share_no_person():
    assert sorted(person for split in PERSONS.values() for person in split) == list(range(1, 26))
    assert list(PERSONS['test']) == list(range(17, 26))


def test_mcnets_rule(root):
    dataset = KTH(root, 'test', size=32)
    assert starts(dataset) == [(0, 1), (0, 21), (0, 41), (1, 5), (1, 8), (1, 11)]
    item = dataset[3]
    assert (item['inputs'].shape, item['gt_future'].shape) == ((10, 1, 32, 32), (20, 1, 32, 32))
    assert item['labels'] == dict(action=4, person=18, dynamic=1)
    assert starts(KTH(root, 'train', size=32)) == [(0, start) for start in range(1, 11)]


def test_missing_short_and_broken_videos_are_reported(root, tmp_path_factory, capsys):
    film(root, WALK, 55)
    (root / 'running' / f'{RUN}_uncomp.avi').write_bytes(b'not a video')
    with (root / 'test_data_list.txt').open('a') as file:
        file.write('person19_boxing_d1 1 99\n')
    work = tmp_path_factory.mktemp('work')
    command = ['test', 'copy_last_kth', '--data-root', str(root), '--work-dir', str(work)]
    assert main(command) == 0
    report = json.loads((work / 'metrics.json').read_text())
    assert (report['clips'], report['protocol']['complete']) == (2, False)
    assert report['protocol']['problems'] == {
        WALK: 'ends after 55 frames, which loses 1 clips',
        RUN: 'not a readable video',
        'person19_boxing_d1': 'missing',
    }
    assert 'INCOMPLETE test set (3 videos' in capsys.readouterr().out


def test_repeated_lines_count_once_and_a_foreign_list_is_not_the_protocol(root):
    once = starts(KTH(root, 'test', size=32))
    with (root / 'test_data_list.txt').open('a') as file:
        file.write(f'{WALK} 1 80\n')
    dataset = KTH(root, 'test', size=32)
    assert starts(dataset) == once
    assert not dataset.metainfo['complete']
    assert '3 segments for its 2388, and 1 repeated' in dataset.metainfo['notes'][0]


def test_only_mcnets_whole_lists_are_the_protocol(real_data):
    segments = read_segments(real_data / 'kth')
    assert describe_departure(dict(reversed(segments.items()))) is None
    segments['person25_walking_d4'].pop()
    assert '2387 segments' in describe_departure(segments)


def test_missing_data_names_the_command(tmp_path, root):
    with pytest.raises(UserError, match='mmvidpred prepare kth'):
        KTH(tmp_path / 'nowhere', 'test')
    with pytest.raises(UserError, match='mmvidpred prepare kth'):
        KTH(root, 'val')


@pytest.fixture
def decoded(monkeypatch, fresh_cache):
    paths, decode = [], KTH.decode
    monkeypatch.setattr(
        KTH,
        'decode',
        lambda self, entry, step: paths.extend(entry.files) or decode(self, entry, step),
    )
    return paths


def test_cache_is_built_once_and_follows_files_and_settings(root, decoded):
    listing = sorted(root.rglob('*'))
    with ThreadPoolExecutor(4) as pool:
        first, *_ = pool.map(lambda _: KTH(root, 'train', size=32), range(4))
    assert len(decoded) == 1
    assert sorted(root.rglob('*')) == listing
    KTH(root, 'train', size=48)
    assert len(decoded) == 2
    before = decoded[0].stat()
    os.utime(film(root, BOX, 40, seed=1), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not torch.equal(KTH(root, 'train', size=32)[0]['inputs'], first[0]['inputs'])


def test_truncated_cache_is_noticed_and_rebuilt(root, decoded):
    dataset = KTH(root, 'train', size=32)
    expected = dataset[9]['gt_future']
    os.truncate(dataset.videos[0].frames.path, 20_000)
    with pytest.raises(UserError, match='cache file truncated'):
        dataset[9]
    assert torch.equal(KTH(root, 'train', size=32)[9]['gt_future'], expected)
    assert len(decoded) == 2


def test_cached_flow_equals_what_prediction_computes(root, monkeypatch):
    settings = dict(data_root=root, split='train', size=32, flow=dict(type='DISFlow'))
    item = KTH(**settings)[4]
    frames = torch.cat([item['inputs'], item['gt_future']])[None] / 255
    assert torch.equal(item['flow'].float(), DISFlow()(frames)[0])
    monkeypatch.setattr(DISFlow, 'estimate', None)
    assert torch.equal(KTH(**settings)[4]['flow'], item['flow'])


def test_full_test_list_has_3559_clips(real_data):
    segments = read_segments(real_data / 'kth')
    tested = [(n, s) for n in segments if int(n[6:8]) in PERSONS['test'] for s in segments[n]]
    assert sum(len(scored_starts(name, *segment, 30)) for name, segment in tested) == 3559


def test_copy_last_on_the_subset_benchmark(real_data, tmp_path):
    options = ['--data-root', str(real_data / 'kth'), '--work-dir', str(tmp_path)]
    assert main(['test', 'copy_last_kth_subset', *options]) == 0
    report = json.loads((tmp_path / 'metrics.json').read_text())
    assert (report['clips'], round(report['psnr'], 3), round(report['ssim'], 4)) == (
        119,
        22.674,
        0.7804,
    )
    assert round(report['baselines']['context_mean']['psnr'], 3) == 23.402
