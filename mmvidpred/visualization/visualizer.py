"""Sending pictures of predictions to files, the screen and mmengine's backends."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from mmengine.dist import master_only
from mmengine.visualization import Visualizer

from mmvidpred.io.playback import Playback
from mmvidpred.io.writing import write_frames, write_image
from mmvidpred.registry import VISUALIZERS
from mmvidpred.structures import VideoSample
from mmvidpred.visualization.colouring import as_pictures
from mmvidpred.visualization.drawing import draw_animation, draw_sheet

ANIMATION = Playback(fps=Fraction(8))


@VISUALIZERS.register_module()
class VideoVisualizer(Visualizer):
    """Draws the truth beside the prediction."""

    @master_only
    def add_datasample(  # type: ignore[override]
        self,
        name: str,
        data_sample: VideoSample | Sequence[VideoSample],
        step: int = 0,
        out_file: str | Path | None = None,
        animate: bool = False,
        show: bool = False,
    ) -> None:
        """Send a sheet to the backends; ``out_file`` gets it as .png, and maybe a .gif."""
        samples = [data_sample] if isinstance(data_sample, VideoSample) else data_sample
        sheet = draw_sheet(samples := as_pictures(samples))
        self.add_image(name, sheet, step)
        if out_file is not None:
            write_image(Path(out_file).with_suffix('.png'), sheet)
        if out_file is not None and animate:
            frames = list(draw_animation(samples))
            write_frames(Path(out_file).with_suffix('.gif'), frames, len(frames), ANIMATION)
        if show:
            self.show(sheet, win_name=name)
