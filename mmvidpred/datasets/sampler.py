"""An endless order of training clips that can be entered at any point."""

from collections.abc import Iterator, Sized
from itertools import count

import numpy as np
from mmengine.dist import get_dist_info, sync_random_seed
from torch.utils.data import Sampler

from mmvidpred.registry import DATA_SAMPLERS


@DATA_SAMPLERS.register_module()
class SeekableSampler(Sampler):
    """Yields (clip index, seed), both functions of the position in one global order.

    Ranks take turns along that order, so together they see what one process would.
    """

    def __init__(self, dataset: Sized, seed: int | None = None) -> None:
        self.size = len(dataset)
        self.rank, self.world_size = get_dist_info()
        self.seek(0, sync_random_seed() if seed is None else seed)

    def seek(self, position: int, seed: int) -> None:
        """Start new iterators after ``position`` clips, counted over all ranks."""
        self.position, self.seed = position, seed

    def __len__(self) -> int:
        return -(-self.size // self.world_size)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        shuffled_epoch, order = -1, np.arange(0)
        for position in count(self.position + self.rank, self.world_size):
            epoch, place = divmod(position, self.size)
            if epoch != shuffled_epoch:
                order = np.random.default_rng([self.seed, 0, epoch]).permutation(self.size)
                shuffled_epoch = epoch
            bits = np.random.SeedSequence([self.seed, 1, position]).generate_state(1, np.uint64)
            yield int(order[place]), int(bits[0]) >> 2
