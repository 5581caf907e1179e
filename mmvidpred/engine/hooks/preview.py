"""Pictures of predictions, during training and after a test."""

from pathlib import Path
from typing import Any

import torch
from mmengine.dist import master_only
from mmengine.hooks import Hook
from torch.utils.data import DataLoader, default_collate

from mmvidpred.engine.distributed import unwrap
from mmvidpred.engine.schedule import Stage
from mmvidpred.io.files import write_arrays
from mmvidpred.io.pixels import to_uint8
from mmvidpred.registry import HOOKS
from mmvidpred.visualization.colouring import as_pictures


@HOOKS.register_module()
class PreviewHook(Hook):
    """Draws the same few clips into ``previews/`` as training goes, and test clips at the end.

    The test clips also go to ``examples.npz``, for ``mmvidpred compare``.

    Args:
        clips: How many, evenly spread over the validation or test set; 0 draws nothing.
        interval: Iterations between previews; there is also one after each stage.
        out_dir: For the test's pictures; by default ``WORK_DIR/pictures``.
        show: Also open the test's picture in a window.
    """

    priority = 'LOW'

    def __init__(
        self, clips: int = 4, interval: int = 1000, out_dir: str | None = None, show: bool = False
    ) -> None:
        self.clips, self.interval, self.out_dir, self.show = clips, interval, out_dir, show

    def before_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None) -> None:
        stage = getattr(runner.train_loop, 'stage', None)
        if stage and runner.iter > stage.begin and runner.iter % self.interval == 0:
            self._preview(runner, stage)

    def after_stage(self, runner: Any, stage: Stage) -> None:
        self._preview(runner, stage)

    def _preview(self, runner: Any, stage: Stage) -> None:
        loader = runner.val_dataloader if runner.val_loop else runner.train_dataloader
        path = Path(runner.work_dir) / 'previews' / f'{runner.iter:07}_{stage.name}.png'
        self._draw(runner, loader, 'preview', path, step=runner.iter)

    @master_only
    def after_test(self, runner: Any) -> None:
        path = Path(self.out_dir or Path(runner.work_dir) / 'pictures') / 'test.png'
        loader, kept = runner.test_dataloader, Path(runner.work_dir) / 'examples.npz'
        kept.unlink(missing_ok=True)
        if samples := self._draw(runner, loader, 'test', path, animate=True, show=self.show):
            keys = 'context', 'gt_future', 'pred_future'
            write_arrays(kept, {key: [to_uint8(s.get(key)) for s in samples] for key in keys})
            runner.logger.info(f'Truth beside prediction: {path} and {path.with_suffix(".gif")}')

    @master_only
    def _draw(self, runner: Any, loader: DataLoader, name: str, path: Path, **how: Any) -> list:
        dataset: Any = loader.dataset
        count = min(self.clips, len(dataset))
        if not count:
            return []
        clips = [dataset[(2 * i + 1) * len(dataset) // (2 * count)] for i in range(count)]
        model = unwrap(runner.model).eval()
        with torch.no_grad():
            samples = [model.test_step(default_collate([clip]))[0] for clip in clips]
        samples = as_pictures(samples)
        runner.visualizer.add_datasample(name, samples, out_file=path, **how)
        return samples
