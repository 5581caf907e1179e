"""Which frames a model has trained on. It travels in weight files and checkpoints."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mmvidpred.datasets.copies import find_shared_frames
from mmvidpred.datasets.signatures import Signature
from mmvidpred.errors import UserError

KEYS = ('frames_used', 'signatures')  # of a weight file's `training`
MAX_FRAMES = 200_000  # about 5 MB; of more, it keeps every second frame, or third, …


def without_record(training: Mapping[str, Any]) -> dict[str, Any]:
    """The rest of a weight file's ``training``: its budget and its data's name."""
    return {key: value for key, value in training.items() if key not in KEYS}


@dataclass
class TrainingRecord:
    """Both entries go by a video's digest, a hash of its frames as training saw them.

    Attributes:
        frames_used: How many of its frames, counted from the first at the clip's stride.
        signatures: Its packed :class:`Signature`, and how many source frames were ``trained`` on.
            It is of the whole video, as its start may be too still to recognise. Weights of 0.2.0
            have none.
    """

    frames_used: dict[str, int] = field(default_factory=dict)
    signatures: dict[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def stored_in(cls, training: Mapping[str, Any]) -> TrainingRecord:
        return cls(*(dict(training.get(key) or {}) for key in KEYS))

    @classmethod
    def of(cls, videos: Mapping[str, tuple[Signature, int]], stride: int) -> TrainingRecord:
        """From each digest's signature and its number of frames used."""
        record, total = cls(), sum(len(signature) for signature, _ in videos.values())
        for digest, (signature, used) in videos.items():
            record.frames_used[digest] = used
            packed = signature.pack(step=-(-total // MAX_FRAMES))
            record.signatures[digest] = dict(packed, trained=used * stride)
        return record

    def __or__(self, other: TrainingRecord) -> TrainingRecord:
        """Both records. Of a video that is in both, the longer stretch counts."""
        joined = TrainingRecord(dict(self.frames_used), dict(self.signatures))
        for digest, used in other.frames_used.items():
            if (used, digest in other.signatures) > (
                joined.frames_used.get(digest, 0),
                digest in joined.signatures,
            ):
                joined.frames_used[digest] = used
                joined.signatures.pop(digest, None)
                if digest in other.signatures:
                    joined.signatures[digest] = other.signatures[digest]
        return joined

    @property
    def unsigned(self) -> set[str]:
        """The videos that only an exact match can recognise."""
        return self.frames_used.keys() - self.signatures.keys()

    def first_new_frames(self, videos: Sequence[Signature], source: object) -> dict[int, int]:
        """For each video that repeats trained frames, the first frame after all of those."""
        packed = list(self.signatures.values())
        try:
            known = [Signature.unpack(each, MAX_FRAMES + 1) for each in packed]
            trained = [int(each['trained']) for each in packed]
        except (ValueError, TypeError, KeyError, zlib.error) as error:
            raise UserError(f'{source}: its record of trained frames is damaged') from error
        first: dict[int, int] = {}
        for (old, video), offset in find_shared_frames(known, videos).items():
            # Only a video that was split in time is known to go on with frames that are new.
            is_cut = offset is not None and trained[old] < len(known[old])
            end = (offset or 0) + trained[old] if is_cut else len(videos[video])
            if end > first.get(video, 0):
                first[video] = end
        return first
