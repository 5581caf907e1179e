"""Finding videos that share frames, though re-encoded, resized, renamed or cut.

Looks alone cannot tell, as all recordings of a fixed camera look alike. Two videos share frames
where they look alike and also *change* alike. Short windows propose ways to align a pair, and
each is then checked over all the frames that it pairs up, which a repeated movement fails.

Differences are in grey levels, as the root mean square over a signature.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from mmvidpred.datasets.signatures import DIMENSIONS, Signature

SAMPLES = 8  # frames in a window
SPACINGS = (1, 4)  # between them: short excerpts need the first, slow movement the second
BLOCK = 2**24  # pairs of windows compared at once
PROPOSALS = 3  # alignments checked for each pair of videos
MIN_MOVEMENT = 0.05
MAX_DRIFT = 3.5  # what shrinking and heavy compression may add to all frames alike
STILL_DRIFT, STILL_NOISE = 3.0, 1.3  # what they add to a still scene: to all frames, and to each
# The greatest mismatch that counts, for:
WINDOW = 0.3  # proposing an alignment
CONTAINED, PER_FRAME = 0.18, 0.0045  # one video within the other; half that for ends that overlap
PASSAGE = 0.02  # a passage inside both, or another frame rate
STILL = 0.4  # two videos of one length in which hardly anything moves


class Difference(NamedTuple):
    """Between two runs of signatures.

    Attributes:
        drift: Between their means.
        noise: Between their changes about those means.
        mismatch: The noise's share of both changes' energy; 0 if equal, 1 if unrelated.
    """

    drift: float
    noise: float
    mismatch: float

    @classmethod
    def of(cls, first: np.ndarray, second: np.ndarray) -> Difference:
        gap = first - second
        noise, energy = gap.var(axis=0).mean(), (first.var(axis=0) + second.var(axis=0)).mean()
        mismatch = noise / energy if energy > MIN_MOVEMENT**2 else 1
        return cls(np.square(gap.mean(axis=0)).mean() ** 0.5, noise**0.5, mismatch)

    def within(self, mismatch: float) -> bool:
        # Drift without noise is no codec's doing: it is one drawn movement on two backgrounds.
        allowed = min(MAX_DRIFT, 0.02 + 50 * self.noise, max(1.5, 4 * self.noise))
        return self.mismatch < mismatch and self.drift < allowed


class Windows(NamedTuple):
    """Each window's first frame, mean signature, and slowest four cosines over time."""

    starts: np.ndarray
    looks: np.ndarray
    changes: np.ndarray


def find_shared_frames(
    known: Sequence[Signature], videos: Sequence[Signature] | None = None
) -> dict[tuple[int, int], int | None]:
    """Find which ``videos`` repeat frames of ``known``, or which of ``known`` repeat each other.

    Returns:
        For each such pair (known, video), the frame of the video at which the known one begins;
        None if their frame rates differ.
    """
    if not known:
        return {}
    lows, highs = (np.stack([edge(s.frames, axis=0) for s in known]) for edge in (np.min, np.max))
    moments = np.stack([_moments(signature) for signature in known])
    anchors = [
        {k * s.step: _windows(s, k * s.step, 2 * k * s.step) for k in SPACINGS} for s in known
    ]
    found: dict[tuple[int, int], int | None] = {}
    for index, video in enumerate(known if videos is None else videos):
        # Most pairs never look alike, which the ranges of their signatures show at once.
        apart = np.maximum(lows - video.frames.max(axis=0), video.frames.min(axis=0) - highs)
        near = np.flatnonzero(np.square(apart.clip(min=0)).mean(axis=1) <= MAX_DRIFT**2)
        near = near[near < index] if videos is None else near
        votes = _propose(video, {other: anchors[other] for other in near.tolist()})
        for other, proposals in votes.items():
            for offset, starts in proposals:
                if _aligns(known[other], video, offset, starts):
                    found[other, index] = offset
                    break
        alike = np.square(moments[near] - _moments(video)).mean(axis=2).max(axis=1) <= MAX_DRIFT**2
        for other in near[alike].tolist():
            if 0 <= len(video) - len(known[other]) < known[other].step:
                if _is_twin(known[other], video):
                    found[other, index] = 0
            elif (other, index) not in found and _is_retimed(known[other], video):
                found[other, index] = None
    return found


def _moments(video: Signature) -> np.ndarray:
    return np.stack([video.frames.mean(axis=0), video.frames.std(axis=0)])


def _windows(video: Signature, spacing: int, hop: int) -> Windows:
    """Windows that start ``hop`` frames apart, without those that stand still."""
    times = spacing * np.arange(SAMPLES)
    starts = np.arange(0, len(video) - times[-1], hop)
    samples = video.frames[(starts[:, None] + times) // video.step] / DIMENSIONS**0.5
    phases = np.outer(np.arange(1, 5), np.arange(SAMPLES) + 0.5) * np.pi / SAMPLES
    cosines = (np.cos(phases) * 2**0.5 / SAMPLES).astype(np.float32)
    changes = (cosines @ samples).reshape(len(starts), 4 * DIMENSIONS)
    moving = np.linalg.norm(changes, axis=1) >= MIN_MOVEMENT
    return Windows(starts[moving], samples.mean(axis=1)[moving], changes[moving])


def _propose(
    video: Signature, anchors: dict[int, dict[int, Windows]]
) -> dict[int, list[tuple[int, list[int]]]]:
    """For each other video, the likeliest offsets, each with the windows that speak for it."""
    votes: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    close: dict[tuple[int, int], list[int]] = defaultdict(list)
    for spacing in sorted({spacing for windows in anchors.values() for spacing in windows}):
        theirs = {other: each[spacing] for other, each in anchors.items() if spacing in each}
        owners = np.repeat(list(theirs), [len(windows.starts) for windows in theirs.values()])
        pooled = Windows(*map(np.concatenate, zip(*theirs.values(), strict=True)))
        own = _windows(video, spacing, hop=1)
        for anchor, start, mismatch in _best_matches(pooled, own):
            other, first = int(owners[anchor]), int(pooled.starts[anchor])
            votes[other][start - first] += 1 / (mismatch + PASSAGE)
            if mismatch < PASSAGE:
                close[other, start - first] += [first, first + (SAMPLES - 1) * spacing]
    return {
        other: [
            (offset, close[other, offset])
            for offset in nlargest(PROPOSALS, offsets, offsets.__getitem__)
        ]
        for other, offsets in votes.items()
    }


def _best_matches(anchors: Windows, own: Windows) -> Iterator[tuple[int, int, float]]:
    """Each anchor that recurs in ``own``, with the frame at which it does and the mismatch."""
    if not len(own.starts):
        return
    rows, own_energy = max(1, BLOCK // len(own.starts)), np.square(own.changes).sum(axis=1)
    for first in range(0, len(anchors.starts), rows):
        changes = anchors.changes[first : first + rows]
        likeness = changes @ own.changes.T
        likeness /= np.square(changes).sum(axis=1)[:, None] + own_energy
        best, mismatch = likeness.argmax(axis=1), 1 - 2 * likeness.max(axis=1)
        drift = np.linalg.norm(anchors.looks[first : first + rows] - own.looks[best], axis=1)
        for row in np.flatnonzero((mismatch < WINDOW) & (drift < 2 * MAX_DRIFT)).tolist():
            yield first + row, int(own.starts[best[row]]), max(0.0, float(mismatch[row]))


def _aligns(known: Signature, video: Signature, offset: int, close: list[int]) -> bool:
    """Whether the frames that an offset pairs up are the same: all, or the ``close`` passage."""
    times = known.step * np.arange(len(known.frames))
    paired = (times + offset >= 0) & (times + offset < len(video))

    def difference(chosen: np.ndarray) -> Difference:
        return Difference.of(known.frames[chosen], video.frames[times[chosen] + offset])

    contained = paired.all() or (offset <= 0 and len(video) - offset <= len(known))
    limit = min(CONTAINED, PER_FRAME * paired.sum()) / (1 if contained else 2.5)
    passage = paired & (times >= min(close, default=0)) & (times <= max(close, default=-1))
    return difference(paired).within(limit) or (
        int(passage.sum()) >= 2 * SAMPLES and difference(passage).within(PASSAGE)
    )


def _is_twin(known: Signature, video: Signature) -> bool:
    """Whether two videos of one length are the same throughout."""
    difference = Difference.of(known.frames, video.frames[:: known.step])
    if difference.within(CONTAINED) or max(difference.drift, difference.noise) < 1e-3:
        return True
    # Where nothing moves, only its name tells a copy from another still stretch.
    named_alike = all(a == b for a, b in zip(known.words, video.words, strict=False))
    drift, noise, mismatch = difference
    still = drift < STILL_DRIFT and noise < STILL_NOISE and mismatch > CONTAINED
    return still and (named_alike or (mismatch < STILL and noise < 1))


def _is_retimed(known: Signature, video: Signature) -> bool:
    """Whether one video is the other at another frame rate."""
    fewer, more = sorted((known.frames, video.frames), key=len)
    if len(fewer) < SAMPLES:
        return False
    ratio, chosen = len(more) / len(fewer), np.linspace(0, len(fewer) - 1, 32).astype(int)
    reach = np.arange(-np.ceil(ratio), 2 * np.ceil(ratio))[:: int(ratio // 8 + 1)]
    nearby = more[(ratio * chosen[:, None] + reach).clip(0, len(more) - 1).astype(int)]
    nearest = np.square(nearby - fewer[chosen, None]).sum(axis=2).argmin(axis=1)
    return Difference.of(fewer[chosen], nearby[np.arange(len(chosen)), nearest]).within(2 * PASSAGE)
