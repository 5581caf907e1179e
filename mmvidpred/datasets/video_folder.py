"""A user's own videos."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from mmvidpred.config import SPLITS
from mmvidpred.datasets.base import describe_split
from mmvidpred.datasets.copies import find_shared_frames
from mmvidpred.datasets.folder import FolderClips
from mmvidpred.datasets.own_splits import OwnSplits, find_own_splits
from mmvidpred.datasets.record import TrainingRecord
from mmvidpred.datasets.signatures import Signature
from mmvidpred.datasets.splits import plan_splits
from mmvidpred.datasets.stored import Video
from mmvidpred.errors import check_names
from mmvidpred.io.weights import read_weights
from mmvidpred.registry import DATASETS


@DATASETS.register_module()
class VideoFolder(FolderClips):
    """Follows the user's own splits, or makes 80/10/10, such that no frame is in two.

    Args:
        split: ``train``, ``val``, ``test``, ``all``, or ``unseen``: the test split of a folder
            that has its own or that the model trained on, and all of any other.
        split_by: ``video``, ``time`` or ``auto``, which is by video from ten videos on. By
            time, the end of each video is held out, after a gap of one context.
        own_splits: Whether to follow split folders and list files.
        trained_on: A weight file. The frames that it trained on are left out.
    """

    def __init__(
        self,
        split_by: str = 'auto',
        own_splits: bool = True,
        trained_on: str | None = None,
        **folder_args: Any,
    ) -> None:
        super().__init__(**folder_args)
        check_names('split', [self.split], (*SPLITS, 'all', 'unseen'))
        check_names('split_by', [split_by], ('auto', 'video', 'time'))
        own = find_own_splits(self.root, self.entries) if own_splits else None
        videos = self._without_copies(self.open_long_enough(self.entries), own)
        signatures, lengths = self.sign(videos), {video.name: len(video.frames) for video in videos}
        links = defaultdict(set)
        for first, second in find_shared_frames(signatures):
            links[videos[first].name].add(videos[second].name)
            links[videos[second].name].add(videos[first].name)
        plan = plan_splits(lengths, links, own, self.clip, split_by)
        self.plan_rule, self.frames = plan.rule, plan.frames
        self.frames['all'] = {name: range(length) for name, length in lengths.items()}

        first_new, is_certain = self._find_trained(videos, signatures, trained_on)
        if self.split == 'unseen':
            self.split = self._choose_split(first_new, is_certain, own is not None)
        if self.split != 'all':
            self.problems.update(plan.left_out)
        self._leave_out_trained(first_new)
        self.complete = self._is_complete(own)
        self._counts = {split: self._count(videos, split) for split in (*SPLITS, 'all')}
        for video in videos:
            video.starts = self._starts(video, self.split)
        self.index_clips(videos, if_empty=self._why_empty(len(videos), first_new))

    def _without_copies(self, videos: Sequence[Video], own: OwnSplits | None) -> list[Video]:
        """Of videos with exactly the same frames, keep the one for training, or the oldest."""

        def precedence(video: Video) -> tuple[int, int, str]:
            split = own.splits.get(video.name, 'train') if own else 'train'
            return SPLITS.index(split), video.entry.files[0].stat().st_mtime_ns, video.name

        originals: dict[str, Video] = {}
        for video in sorted(videos, key=precedence):
            original = originals.setdefault(video.digest, video)
            if original is not video:
                self.problems[video.name] = f'a copy of {original.name}'
        return [video for video in videos if video.name not in self.problems]

    def _find_trained(
        self, videos: Sequence[Video], signatures: Sequence[Signature], weights: str | None
    ) -> tuple[dict[str, int], bool]:
        """The first new frame of each video that has trained ones, and whether that is all."""
        if weights is None:
            return {}, True
        record, stride = TrainingRecord.stored_in(read_weights(weights).training), self.clip.stride
        exact = {
            video.digest: (signature, record.frames_used[video.digest])
            for video, signature in zip(videos, signatures, strict=True)
            if video.digest in record.frames_used
        }
        record |= TrainingRecord.of({key: exact[key] for key in record.unsigned & {*exact}}, stride)
        if record.unsigned:
            self.notes.append(
                'These weights are from version 0.2.0, whose record recognises only videos that '
                f'decode exactly as they did then. {len(record.unsigned)} of its training videos '
                'have no such match here, and could be present in another form'
            )
        found = record.first_new_frames(signatures, weights)
        first_new = {videos[index].name: -(-first // stride) for index, first in found.items()}
        for video in videos:
            if video.digest in exact:
                first_new[video.name] = max(first_new.get(video.name, 0), exact[video.digest][1])
        return first_new, not record.unsigned

    def _choose_split(self, first_new: dict[str, int], is_certain: bool, is_own: bool) -> str:
        if is_own:
            return 'test'
        if not is_certain and not first_new:
            self.notes.append('So only the held-out split is scored; --split all scores the rest')
            return 'test'
        if not first_new:
            self.notes.append('The model never trained on this folder, so all of it is scored')
            return 'all'
        left = [len(f) and f.stop - first_new.get(n, 0) for n, f in self.frames['test'].items()]
        if is_certain and left and max(left) < self.clip.length:
            self.notes.append(
                'The model trained on all that now falls in the test split, so every other frame '
                'is scored. It may have been validated on some'
            )
            return 'all'
        return 'test'

    def _leave_out_trained(self, first_new: dict[str, int]) -> None:
        own = self.frames[self.split]
        for name in own.keys() & first_new.keys():
            if own[name] and first_new[name] > own[name].start:
                own[name] = range(first_new[name], own[name].stop)
                kept = len(own[name]) >= self.clip.length
                where = f', before frame {first_new[name] * self.clip.stride}' if kept else ''
                self.problems[name] = f'repeats frames that the model trained on{where}'

    def _is_complete(self, own: OwnSplits | None) -> bool:
        """Whether all that belongs to the split is in it. Where we split, faulty files do not."""
        if own and self.split != 'all':
            missing = [name for name, split in own.missing.items() if split == self.split]
            self.problems.update(dict.fromkeys(missing, 'missing'))
            belonging = {*missing, *(n for n, split in own.splits.items() if split == self.split)}
        else:
            belonging = set(self.entries if self.split == 'all' else ())
        return not self.problems.keys() & {*belonging, *self.frames[self.split]}

    def _starts(self, video: Video, split: str) -> list[range]:
        return self.starts_within(video, self.frames[split].get(video.name, range(0)), split)

    def _count(self, videos: Sequence[Video], split: str) -> tuple[int, int]:
        clips = [sum(map(len, self._starts(video, split))) for video in videos]
        return sum(map(bool, clips)), sum(clips)

    def _why_empty(self, videos: int, first_new: dict[str, int]) -> str:
        if first_new.keys() & self.frames[self.split].keys():
            return f'{self.root}: no clips are left to score, as the model trained on their frames'
        length, stride = self.clip.length, self.clip.stride
        return (
            f'{self.root}: no {self.split} clips in its {videos} usable videos ({self.plan_rule}); '
            f'it takes three different videos of {length * stride} frames or one of '
            f'{(3 * length + 2 * self.clip.context) * stride}. Add videos, lower clip.context or '
            'clip.horizon, or train with --no-validate'
        )

    def frames_used(self, video: Video) -> int:
        return self.frames[self.split][video.name].stop

    def summarize(self) -> str:
        about = self.describe()
        shown = ['all'] if self.split == 'all' else SPLITS
        lines = [f'  {describe_split(split, *self._counts[split])}' for split in shown]
        skipped = [f'  {name} is a work folder, and is not read' for name in self.work_folders]
        return '\n'.join([f'{about["data"]} ({about["rule"]}):', *lines, *skipped])

    def describe(self) -> dict[str, Any]:
        return dict(
            super().describe(),
            data=f'the folder {self.root.resolve().name}',
            split=self.split,
            rule='every video' if self.split == 'all' else self.plan_rule,
            complete=self.complete,
        )
