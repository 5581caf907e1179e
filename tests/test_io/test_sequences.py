"""Which pictures make one video, in what order, and at what depth."""

from datetime import datetime, timedelta
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support import moving_square, wandering, write_pictures, write_video

from mmvidpred.errors import MediaError
from mmvidpred.io.finding import find_videos
from mmvidpred.io.frame_names import find_gaps, find_sequences
from mmvidpred.io.reading import open_source

CLIP = moving_square()
GREY = CLIP[..., :1]


def read(source):
    return np.stack(list(open_source(source).frames()))


def sequences(names):
    found = find_sequences([Path(f'{name}.png') for name in names], lambda a, b: 0)
    return [([file.stem for file in each.files], each.gaps) for each in found]


@pytest.mark.parametrize(
    ('form', 'step'),
    [
        ('%d-%m-%Y', timedelta(days=1)),
        ('%m.%d.%Y', timedelta(days=1)),
        ('%d-%m-%y', timedelta(days=1)),
        ('%Y%m%d', timedelta(days=1)),
        ('rain_%Y%m%d%H%M_radar1', timedelta(minutes=5)),
        ('IMG_%Y%m%d_%H%M%S', timedelta(seconds=7)),
        ('%Y-%m-%dT%H-%M-%S.%f', timedelta(seconds=0.4)),
        ('Shot %Y-%m-%d at %I.%M.%S %p', timedelta(minutes=30)),
        ('%d_%m_%Y %Hh%M', timedelta(hours=1)),
    ],
)
def test_times_run_on_over_the_end_of_an_hour_a_month_and_a_year(form, step):
    names = [(datetime(2027, 1, 1) + n * step).strftime(form) for n in range(-20, 20)]
    assert sequences(names) == [(names, [])]
    del names[25:33]
    assert sequences(names) == [(names, [25])]


@pytest.mark.parametrize(
    'names',
    [
        [str(5 * n) for n in range(30)],
        [str(n * 5 // 2) for n in range(30)],
        [f'{n / 8}' for n in range(30)],
        [f'frame_{n:04}_t{n / 7:.3f}' for n in range(30)],
        [f'{1700000000 + n * 0.033 + n * n % 7 * 0.003:.6f}' for n in range(60)],
        [str(n) for n in np.cumsum([33, 34, 33, 67, 33, 100, 33, 66, 67, 33] * 3)],
        [str(n) for n in np.cumsum([10] * 20 + [50] * 20)],
        [f'12-{58 + n // 60}-{n % 60:02}' for n in range(50, 70)],
    ],
)
def test_steps_that_are_even_jittered_or_variable_are_no_gap(names):
    assert sequences(names) == [(names, [])]


@given(st.integers(1, 50), st.integers(6, 40), st.integers(2, 1000), st.data())
def test_any_missed_frames_among_even_steps_are_a_gap(step, count, jump, data):
    place = data.draw(st.integers(0, count - 1))
    assert find_gaps([step * (jump if i == place else 1) for i in range(count)]) == [place + 1]


def test_a_date_that_reads_two_ways_is_refused():
    with pytest.raises(MediaError, match='the day cannot be told from the month'):
        sequences(['01-02-2026', '02-01-2026'])


@pytest.mark.parametrize('form', ['town_{v:02}_{t:03}', '{t:04}_cam{v}', '{t}_{v}', '{v}_{t}'])
@pytest.mark.parametrize('videos', [2, 9])
def test_scenes_and_cameras_in_one_folder_are_separate_videos(tmp_path, form, videos):
    expected = [[f'{form.format(v=v, t=t)}.png' for t in range(6)] for v in range(videos)]
    for room, names in enumerate(expected):
        write_pictures(tmp_path, names, wandering(6, room=room))
    found = find_videos(tmp_path).videos.values()
    assert [[file.name for file in entry.files] for entry in found] == expected
    with pytest.raises(MediaError, match='two sequences'):
        open_source(tmp_path)


@pytest.mark.parametrize('factor', [1, 4, 16, 64, 256, 257])
@pytest.mark.parametrize('frames', [GREY, CLIP], ids=['grey', 'colour'])
def test_any_depth_keeps_its_contrast_in_pictures_and_arrays(tmp_path, factor, frames):
    frames = np.concatenate([frames[:1] // 8, frames[1:4]])  # one rule for all, however dark
    deep = frames.astype(np.uint16) * factor
    for number, frame in enumerate(deep):
        cv2.imwrite(tmp_path / f'{number}.png', frame[..., ::-1])
    (tmp_path / 'stack').mkdir()
    cv2.imwritemulti(stack := tmp_path / 'stack' / 'a.tif', [frame[..., ::-1] for frame in deep])
    for source in (tmp_path, stack, deep):
        assert np.array_equal(read(source), frames)


def test_a_mask_is_black_and_white():
    assert np.array_equal(read((GREY == 240).astype(np.uint8)), 255 * (GREY == 240))


@pytest.mark.parametrize(
    ('array', 'cause'),
    [
        (GREY.astype(np.uint16) + 7000, 'no contrast'),
        (GREY / 65535, 'no contrast'),
        (np.concatenate([CLIP, GREY], axis=3), 'fourth channel holds data'),
        (np.concatenate([CLIP, GREY], axis=3).transpose(0, 3, 1, 2) / 255, 'fourth channel'),
    ],
)
def test_what_8_bits_cannot_hold_is_refused(array, cause):
    with pytest.raises(MediaError, match=cause):
        read(array)


def test_each_stack_is_a_video_and_each_single_gif_a_frame(tmp_path):
    first, *rest = (Image.fromarray(frame[..., 0]) for frame in GREY)
    for name in ('1.tif', '2.tif', '3.png', '4.webp'):
        first.save(tmp_path / name, save_all=True, append_images=rest, lossless=True)
        assert np.array_equal(read(tmp_path / name)[..., :1], GREY)
    with pytest.raises(MediaError, match='each file is a video; name one'):
        open_source(tmp_path)
    write_pictures(tmp_path / 'steps', [f'{n}.gif' for n in range(12)], GREY)
    assert list(find_videos(tmp_path).videos) == ['1.tif', '2.tif', '3.png', '4.webp', 'steps']
    assert np.array_equal(read(tmp_path / 'steps')[..., :1], GREY)


@pytest.mark.parametrize(
    ('name', 'codec'),
    [
        ('a.mkv', 'libx264'),
        ('a.mp4', 'libx264'),
        ('a.ts', 'libx264'),
        ('a.avi', 'mpeg4'),
        ('b.mkv', 'mjpeg'),
    ],
)
def test_a_hole_in_a_video_is_refused(tmp_path, name, codec):
    clip = wandering(200) + np.random.default_rng(0).integers(0, 5, (200, 48, 64, 3), np.uint8)
    path = write_video(tmp_path / name, clip, codec, 'yuvj420p' if codec == 'mjpeg' else 'yuv420p')
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 4096] = bytes(4096)
    path.write_bytes(data)
    with pytest.raises(MediaError, match=f'{name}: truncated'):
        read(path)


@pytest.mark.parametrize('turns', range(4))
def test_a_mirrored_video_is_shown_as_a_player_shows_it(tmp_path, turns):
    matrix = np.linalg.matrix_power([[0, -1], [1, 0]], turns) @ [[-1, 0], [0, 1]]
    path = write_video(tmp_path / 'a.mp4', CLIP)
    data = bytearray(path.read_bytes())
    start = data.index(b'tkhd') + 44
    data[start : start + 20] = (
        (65536 * np.array([*matrix[0], 0, *matrix[1]])).astype('>i4').tobytes()
    )
    path.write_bytes(data)
    places = np.argwhere(CLIP[0, ..., 0] == 240)[:, ::-1] - (31.5, 23.5)
    shown = read(path)[0]
    found = np.argwhere(shown[..., 0] > 200)[:, ::-1] - (np.array(shown.shape[1::-1]) - 1) / 2
    assert found.mean(0) == pytest.approx(places.mean(0) @ matrix, abs=0.5)


def test_untagged_hd_video_is_read_as_bt709(tmp_path):
    green = np.full((1, 16, 1280, 3), (40, 170, 60), np.uint8)
    tagged, untagged = (
        read(write_video(tmp_path / f'{tag}.mp4', green, tags=dict(colorspace=tag)))
        for tag in (1, 2)
    )
    assert np.array_equal(tagged, untagged)


def test_metadata_that_is_not_utf8_does_no_harm(tmp_path):
    path = write_video(tmp_path / 'a.avi', CLIP, 'mpeg4')
    path.write_bytes(path.read_bytes().replace(b'Lavf', b'L\xe9\xfff'))
    assert len(read(path)) == len(CLIP)
