import gc

import numpy as np
from support import wandering

from mmvidpred.datasets import VideoFolder

ENTRY = 40 * 64 * 64 * 3


def test_the_cache_drops_what_was_used_longest_ago_but_nothing_in_use(
    tmp_path, fresh_cache, monkeypatch
):
    monkeypatch.setenv('MMVIDPRED_CACHE_GB', str(3.5 * ENTRY / 1e9))
    for seed in range(5):
        np.save(tmp_path / f'{seed}.npy', wandering(40, seed))

    def use(seed):
        gc.collect()
        clip = dict(context=3, horizon=2, size=64, channels=3)
        return VideoFolder(data_root=tmp_path / f'{seed}.npy', split='all', **clip)

    running = use(0)
    paths = [use(seed).videos[0].frames.path for seed in (1, 2, 1, 3)]
    assert [path.exists() for path in paths] == [True, False, True, True]
    assert sum(file.stat().st_size for file in fresh_cache.rglob('*.bin')) < 3.5 * ENTRY

    monkeypatch.setenv('MMVIDPRED_CACHE_GB', '0')
    assert len(use(4)[0]['inputs']) == len(running[0]['inputs']) == 3
    assert not any(path.exists() for path in paths)
