"""The clips that `anyvideo` trains on."""

from typing import Any

import numpy as np

from mmvidpred.config import SPLITS
from mmvidpred.datasets.base import ClipDataset
from mmvidpred.datasets.scenes.filming import fade, film, flash, repeat_frames
from mmvidpred.datasets.scenes.layers import Stage
from mmvidpred.errors import check_names
from mmvidpred.io.pixels import fit
from mmvidpred.registry import DATASETS

MISHAPS = dict(none=0.78, grey=0.05, repeats=0.06, cut=0.05, flash=0.03, fade=0.03)


def generate_scene(
    seed: int | np.random.Generator, length: int, size: tuple[int, int], split: str = 'test'
) -> np.ndarray:
    """One unedited shot, as uint8 ``T H W 3``. Each split has its own textures."""
    rng = np.random.default_rng(seed)
    return film(rng, Stage(rng, SPLITS.index(split), length, size).layers(), size)


@DATASETS.register_module()
class GeneratedScenes(ClipDataset):
    """Training draws a new scene every time; validation and test scenes are fixed.

    Some have repeated frames or a fade, or a cut or a flash in their context.

    Args:
        data_root: Ignored, so that ``--data-root`` suits every config.
    """

    def __init__(
        self, split: str, clips: int = 10_000, data_root: str | None = None, **clip_args: Any
    ) -> None:
        super().__init__(**clip_args)
        check_names('split', [split], SPLITS)
        self.split, self.clips = split, clips

    def count_clips(self) -> int:
        return self.clips

    def load_clip(self, index: int, seed: int | None) -> dict[str, Any]:
        identity = seed if self.split == 'train' and seed is not None else index
        rng, clip = np.random.default_rng([SPLITS.index(self.split), identity]), self.clip

        def shot() -> np.ndarray:
            return generate_scene(rng, clip.length * clip.stride, clip.size, self.split)[
                :: clip.stride
            ]

        frames, mishap = shot(), rng.choice(list(MISHAPS), p=list(MISHAPS.values()))
        if mishap == 'repeats':
            frames = repeat_frames(rng, frames)
        elif mishap == 'cut':
            first = clip.context - min(rng.geometric(0.35), clip.context - 1)
            frames[:first] = shot()[:first]
        elif mishap == 'flash':
            frames = flash(rng, frames, clip.context)
        elif mishap == 'fade':
            frames = fade(rng, frames, shot())
        if mishap == 'grey' or clip.channels == 1:
            frames = np.stack([fit(frame, clip.size, 1) for frame in frames]).repeat(
                clip.channels, 3
            )
        return dict(frames=frames, video_id=identity, labels={})

    def describe(self) -> dict[str, Any]:
        return dict(data='generated scenes', split=self.split, rule='seeded', complete=True)
