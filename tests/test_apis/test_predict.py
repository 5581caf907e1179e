import tracemalloc
from fractions import Fraction

import av
import numpy as np
import onnxruntime
import pytest
import torch
from marks import slow
from PIL import Image
from support import NO_LAYERS, moving_square, write_pictures, write_video

from mmvidpred.apis import VideoPredictionInferencer, init_model
from mmvidpred.cli import main
from mmvidpred.errors import UserError
from mmvidpred.io.pixels import to_tensor, to_uint8
from mmvidpred.io.reading import open_source
from mmvidpred.io.weights import Weights, save_weights


def read(path):
    return np.stack(list(open_source(path).frames()))


@pytest.fixture
def copier(tmp_path):
    """A weight file of a colour model that repeats the last frame."""

    def save(**clip):
        model = dict(type='CopyLast', context=4, horizon=3, size=64, channels=3, **clip)
        save_weights(tmp_path / 'copy.safetensors', Weights({}, model, {}))
        return str(tmp_path / 'copy.safetensors')

    return save


def predict(model, source, out, *options):
    return main(['predict', str(model), str(source), '--out', str(out), *map(str, options)])


def test_command_inferencer_and_rollout_agree(recipe, trained, tmp_path):
    weights, clip = trained(recipe) / 'model.safetensors', moving_square(9, 32, 32)[..., :1]
    np.save(tmp_path / 'clip.npy', clip)
    expected = to_uint8(init_model(weights).rollout(to_tensor(clip[-4:])[None], 7)[0])
    assert predict(weights, tmp_path / 'clip.npy', tmp_path / 'out.npy', '--horizon', 7) == 0
    assert np.array_equal(np.load(tmp_path / 'out.npy'), expected)
    inputs = [clip / 255, tmp_path / 'clip.npy', clip.repeat(3, axis=3)]
    results = VideoPredictionInferencer(weights)(inputs, horizon=7, detail=False)['predictions']
    assert all(np.array_equal(result, expected) for result in results)


@pytest.mark.parametrize('size', [(59, 59), (120, 40)])
@pytest.mark.parametrize('name', ['a.mp4', 'a.GIF', 'a.npy', 'a.png', 'frames'])
def test_output_has_the_inputs_size_and_rate(copier, tmp_path, capsys, size, name):
    clip = moving_square(8, *size)
    source = write_video(tmp_path / 'in.mkv', clip, 'ffv1', 'bgr0', fps=10)
    assert predict(copier(), source, tmp_path / name, '--horizon', 5) == 0
    assert f"from {size[1]}×{size[0]} colour to the model's 64×64" in capsys.readouterr().out
    if name == 'a.png':
        frames = np.stack(np.split(np.asarray(Image.open(tmp_path / name)), 5, axis=1))
    else:
        frames = read(tmp_path / name)
    padded = tuple(side + side % 2 for side in size) if name == 'a.mp4' else size
    assert frames.shape == (5, *padded, 3)
    assert np.abs(frames[:, : size[0], : size[1]] - clip[-1].astype(int)).mean() < 4
    if name in ('a.mp4', 'a.GIF'):
        assert open_source(tmp_path / name).playback.fps == 10


def test_mp4_is_what_browsers_play(copier, tmp_path):
    np.save(tmp_path / 'in.npy', moving_square())
    assert predict(copier(), tmp_path / 'in.npy', tmp_path / 'a.mp4') == 0
    with av.open(tmp_path / 'a.mp4') as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt) == ('h264', 'yuv420p')
    content = (tmp_path / 'a.mp4').read_bytes()
    assert content.index(b'moov') < content.index(b'mdat')


def test_start_uses_no_later_frame_and_scores_those_there_are(trained):
    inferencer, clip = VideoPredictionInferencer(trained('msnet')), moving_square(8)
    (alone,) = inferencer(clip[2:6], horizon=3)['predictions']
    (result,) = inferencer(clip, start=2, horizon=3, return_datasamples=True)['predictions']
    assert np.array_equal(np.stack(list(result.frames())), alone)
    assert len(result.scores()['model']['psnr']) == 2
    assert len(list(result.side_by_side())) == 3


def test_a_stride_keeps_the_frame_rate(copier):
    clip = np.arange(12, dtype=np.uint8)[:, None, None] * np.full((64, 64), 20, np.uint8)
    (frames,) = VideoPredictionInferencer(copier(stride=2))(clip, horizon=5)['predictions']
    assert frames[:, 0, 0, 0].tolist() == [200, 220, 200, 220, 200]


@pytest.mark.parametrize(
    ('source', 'out', 'options', 'message'),
    [
        ('gone.mp4', 'a.mp4', [], 'gone.mp4: no such file'),
        ('empty.mp4', 'a.mp4', [], 'empty.mp4: the file is empty'),
        ('in.npy', 'a.mp4', ['--start', 10], 'in.npy: too short: it has 2 frames'),
        ('in.npy', 'a.mp4', ['--horizon', 10**9], 'horizon must be a whole number from 1 to 2000'),
        ('in.npy', 'a.mp4', ['--compare'], 'nothing to compare with'),
        ('in.npy', 'a.xyz', [], 'a.xyz: cannot write'),
        ('in.npy', 'in.npy', [], 'in.npy: is the input'),
        ('in.npy', '.', [], 'new or empty folder'),
    ],
)
def test_bad_input_gets_one_line(copier, tmp_path, capsys, source, out, options, message):
    np.save(tmp_path / 'in.npy', moving_square())
    (tmp_path / 'empty.mp4').touch()
    model, before = copier(), sorted(tmp_path.iterdir())
    assert predict(model, tmp_path / source, tmp_path / out, *options) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert sorted(tmp_path.iterdir()) == before


@pytest.mark.parametrize(
    'recipe',
    [
        'convlstm',
        'simvp',
        NO_LAYERS[1],
        *slow('drnet', 'mcnet', 'trajgru', 'frnn', NO_LAYERS[0], 'msnet', 'seenet'),
    ],
)
def test_onnx_equals_pytorch(recipe, trained, tmp_path):
    out = tmp_path / 'model.onnx'
    assert main(['export', str(trained(recipe)), '--out', str(out), '--horizon', '2']) == 0
    model = init_model(trained(recipe))
    inputs = dict(context=to_tensor(moving_square(4, 32, 32)[None, ..., :1]))
    if 'seenet' in recipe:
        inputs['flow'] = model.flow(inputs['context'])
    (output,) = onnxruntime.InferenceSession(out).run(
        None, {k: v.numpy() for k, v in inputs.items()}
    )
    expected = model.rollout(inputs['context'], 2)
    torch.testing.assert_close(torch.from_numpy(output), expected, atol=1e-4, rtol=0)


def test_a_shipped_model_is_found_by_name(copier, tmp_path, monkeypatch):
    copier()
    (tmp_path / 'model-index.yml').write_text('Import: [meta.yml]')
    (tmp_path / 'meta.yml').write_text('Models: [{Name: still, Weights: copy.safetensors}]')
    monkeypatch.setattr('mmvidpred.zoo.shipped_root', lambda: tmp_path)
    assert init_model('still').clip.size == (64, 64)
    with pytest.raises(UserError, match="did you mean 'still'"):
        init_model('stil')


def test_the_scores_are_of_the_frames_that_are_written(copier):
    clip = np.random.default_rng(0).integers(0, 255, (6, 96, 128, 3), np.uint8)
    (result,) = VideoPredictionInferencer(copier())(clip, True, start=0, horizon=2)['predictions']
    for name, frames in dict(model=list(result.frames()), copy_last=clip[[3, 3]]).items():
        errors = np.square((np.stack(frames) / 255) - clip[4:] / 255).mean((1, 2, 3))
        assert result.scores()[name]['psnr'] == pytest.approx(-10 * np.log10(errors), abs=1e-3)


def test_no_frame_of_an_input_folder_is_overwritten(copier, tmp_path, capsys):
    frames = write_pictures(tmp_path / 'frames', [f'{n}.png' for n in range(6)], moving_square())
    before = (frames / '3.png').read_bytes()
    assert predict(copier(), frames, frames / '3.png') == 1
    assert '3.png: is the input' in capsys.readouterr().err
    assert (frames / '3.png').read_bytes() == before


def test_no_context_and_no_score_spans_a_gap(copier, tmp_path, capsys):
    names = [f'{n}.png' for n in (*range(6), 50, 51)]
    frames = write_pictures(tmp_path / 'frames', names, moving_square())
    assert predict(copier(), frames, tmp_path / 'a.npy') == 1
    assert 'missing between 5.png and 50.png' in capsys.readouterr().err
    (result,) = VideoPredictionInferencer(copier())(frames, True, start=1)['predictions']
    assert len(result.scores()['model']['psnr']) == 1


@pytest.mark.parametrize(
    ('size', 'tags'),
    [
        ((48, 64), dict(sample_aspect_ratio=Fraction(64, 45))),
        ((48, 64), dict(colorspace=9, color_primaries=9, color_trc=18)),
        ((48, 64), dict(colorspace=1)),
        ((48, 64), {}),
        ((16, 1280), {}),
    ],
)
def test_the_output_plays_as_the_input_does(copier, tmp_path, size, tags):
    def stored(path):
        with av.open(path) as container:
            frame, stream = next(container.decode(video=0)), container.streams.video[0]
            colour = frame.colorspace, frame.color_primaries, frame.color_trc
            levels = [np.median(np.frombuffer(plane, np.uint8)[:8]) for plane in frame.planes]
            return (float(stream.sample_aspect_ratio) or 1, *colour), levels

    clip = np.full((4, *size, 3), (40, 170, 60), np.uint8)
    source = write_video(tmp_path / 'in.mp4', clip, tags=tags)
    assert predict(copier(), source, tmp_path / 'out.mp4') == 0
    (how, levels), (how_written, levels_written) = stored(source), stored(tmp_path / 'out.mp4')
    assert how_written == how
    assert levels_written == pytest.approx(levels, abs=2)


def test_a_long_prediction_is_not_held_in_memory(copier, tmp_path, monkeypatch):
    monkeypatch.setattr('mmvidpred.apis.prediction.IN_MEMORY', 2**16)
    inferencer, clip = VideoPredictionInferencer(copier()), moving_square(4, 64, 64)
    tracemalloc.start()
    inferencer(clip, True, horizon=1000, out=tmp_path / 'a.npy')
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / 'a.npy').stat().st_size / 3
