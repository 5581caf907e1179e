"""The shipped model, as its users meet it."""

import json

import cv2
import numpy as np
import onnxruntime
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from support import changed_parts, panning, tensors, wandering, write_video

from mmvidpred.apis import FrameStream, VideoPredictionInferencer, init_model
from mmvidpred.cli import main
from mmvidpred.errors import UserError
from mmvidpred.io.pixels import to_tensor, to_uint8
from mmvidpred.zoo import locate_weights


@pytest.fixture(scope='module')
def predict():
    inferencer = VideoPredictionInferencer('anyvideo')
    return lambda context, horizon=1: inferencer(context, horizon=horizon)['predictions'][0]


def test_a_pan_goes_on(predict):
    clip = panning(13)
    for frame, truth in zip(predict(clip[:8], 5), clip[8:], strict=True):
        assert cv2.PSNR(frame, truth) > cv2.PSNR(clip[7], truth) + 4


def test_what_stands_still_stays_sharp(predict):
    frame = panning(1)
    assert cv2.PSNR(predict(frame.repeat(8, axis=0), 5)[-1], frame[0]) > 40


@settings(max_examples=12)
@given(st.integers(1, 90), st.integers(1, 90), st.sampled_from([1, 3]), st.integers(2, 10))
def test_any_size_channels_and_context(predict, height, width, channels, frames):
    context = panning(frames)[:, :height, :width, :channels]
    assert predict(context, 2).shape == (2, height, width, channels)


@pytest.mark.parametrize('mishap', ['cut', 'flash', 'fade', 'repeats'])
@pytest.mark.parametrize('time', [5, 6, 7])
def test_a_mishap_in_the_context_leaves_no_smear(predict, mishap, time):
    """The result is about as near the truth as the last frame is, or nearer."""
    clip = panning(9, speed=1)
    if mishap == 'cut':
        clip[:time] = panning(time, seed=1)
    elif mishap == 'flash':
        clip[time] = clip[time] // 2 + 127
    elif mishap == 'fade':
        clip = (clip * np.linspace(1, time / 10, 9)[:, None, None, None]).astype(np.uint8)
    else:
        clip[time] = clip[time - 1]
    assert cv2.PSNR(predict(clip[:8])[0], clip[8]) > cv2.PSNR(clip[7], clip[8]) - 1.5


def test_command_stream_and_rollout_agree(tmp_path):
    clip, stream = panning(11), FrameStream('anyvideo')
    np.save(tmp_path / 'clip.npy', clip)
    paths = [str(tmp_path / 'clip.npy'), '--out', str(tmp_path / 'out.npy')]
    assert main(['predict', 'anyvideo', *paths, '--horizon', '7']) == 0
    with pytest.raises(UserError, match='needs 2 frames'):
        next(stream.predict())
    for frame in clip:
        stream.push(frame)
    expected = to_uint8(stream.model.rollout(to_tensor(clip)[None], 7)[0]).astype(int)
    assert np.abs(np.load(tmp_path / 'out.npy') - expected).max() <= 1
    assert np.abs(np.stack(list(stream.predict(7))) - expected).max() <= 1


def test_fine_tuning_that_does_harm_hands_back_the_shipped_weights(tmp_path):
    write_video(tmp_path / 'videos' / 'a.mp4', wandering(170))
    folders = ['--data-root', str(tmp_path / 'videos'), '--work-dir', str(tmp_path / 'run')]
    options = ['optim_wrapper.optimizer.lr=0.3', 'default_hooks.checkpoint.interval=2']
    command = ['train', 'anyvideo_finetune', *folders, '--max-iters', '2', '--cfg-options']
    assert main([*command, *options]) == 0
    shipped = tensors(locate_weights('anyvideo'))
    last = torch.load(tmp_path / 'run' / 'iter_2.pth')['state_dict']
    assert changed_parts(shipped, last) == {'camera', 'forecaster', 'renderer'}
    assert not changed_parts(shipped, tensors(tmp_path / 'run'))


@pytest.mark.slow
def test_the_exported_graph_takes_any_size(tmp_path):
    assert main(['export', 'anyvideo', '--out', str(tmp_path / 'a.onnx'), '--horizon', '2']) == 0
    session, model = onnxruntime.InferenceSession(tmp_path / 'a.onnx'), init_model('anyvideo')
    context = to_tensor(panning(8)[:, :77, :101])[None]
    inputs = dict(context=context.numpy(), flow=model.flow(context).numpy())
    assert np.abs(session.run(None, inputs)[0] - model.rollout(context, 2).numpy()).max() < 2e-3
    facts = {k: json.loads(v) for k, v in session.get_modelmeta().custom_metadata_map.items()}
    assert (facts['size'], facts['horizon'], facts['value_range']) == (None, 2, [0, 1])


def test_a_shadow_on_a_plain_wall_drags_a_still_edge_less(monkeypatch):
    clip = np.full((8, 180, 320, 3), 140, np.uint8)
    for time, frame in enumerate(clip):
        cv2.circle(frame, (60, 130 - 16 * time), 28, (110, 110, 110), cv2.FILLED)
        frame[:] = cv2.blur(frame, (15, 15))
        cv2.fillPoly(
            frame, [np.array([[0, 0], [14, 0], [6, 180], [0, 180]])], (0, 0, 0), cv2.LINE_AA
        )

    def error():
        (frames,) = VideoPredictionInferencer('anyvideo')(clip, horizon=5)['predictions']
        return cv2.absdiff(frames[-1, :, :20], clip[-1, :, :20]).mean()

    with_the_rule = error()
    monkeypatch.setattr('mmvidpred.models.history.CLEAR_CHANGE', 0)
    assert with_the_rule < 0.6 * error()
