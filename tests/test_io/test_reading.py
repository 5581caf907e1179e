"""The same clip, however it was saved."""

import av
import cv2
import numpy as np
import pytest
from PIL import Image
from support import moving_square, write_video

from mmvidpred.errors import MediaError
from mmvidpred.io.reading import open_source

CLIP = moving_square()
GREY = CLIP[..., :1]
VIDEOS = {
    'a.mp4': dict(movflags='+faststart'),
    'a.MOV': {},
    'a.avi': dict(codec='mpeg4'),
    'mjpeg.avi': dict(codec='mjpeg', pix_fmt='yuvj420p'),
    'a.mkv': {},
    'ten bit.mkv': dict(pix_fmt='yuv420p10le'),
    'a.webm': dict(codec='libvpx'),
    'a.ts': {},
    'a.gif': dict(codec='gif', pix_fmt='rgb8'),
}


def read(source):
    return np.stack(list(open_source(source).frames()))


@pytest.mark.parametrize('name', VIDEOS)
def test_containers_and_codecs(tmp_path, name):
    path = write_video(tmp_path / name, CLIP, **VIDEOS[name])
    assert np.abs(read(path) - CLIP.astype(int)).mean() < (20 if 'gif' in name else 4)
    assert open_source(path).playback.fps == 25


@pytest.mark.parametrize('name', VIDEOS)
def test_truncated_video_is_refused(tmp_path, name):
    noise = np.random.default_rng(0).integers(0, 255, (40, 48, 64, 3), np.uint8)
    path = write_video(tmp_path / name, noise, **VIDEOS[name])
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 7 // 10])
    with pytest.raises(MediaError, match=f'{name}: truncated'):
        read(path)


@pytest.mark.parametrize('name', ['a.mp4', 'a.avi', 'a.mkv', 'a.webm', 'a.ts'])
def test_seeking_finds_the_same_ending_as_reading_everything(tmp_path, name):
    path = write_video(tmp_path / name, moving_square(900, 32, 32), **VIDEOS[name])
    source, seeks = open_source(path), []
    decode = source._decode
    source._decode = lambda seconds=None: seeks.append(seconds) or decode(seconds)
    assert np.array_equal(list(source.ending(10)), read(path)[-10:])
    assert None not in seeks


@pytest.mark.parametrize(
    ('name', 'codec'),
    [('a.flv', 'flv'), ('a.wmv', 'wmv2'), ('a.mpg', 'mpeg2video'), ('a.ogv', 'libvpx')],
)
def test_older_containers(tmp_path, name, codec):
    assert np.abs(read(write_video(tmp_path / name, CLIP, codec)) - CLIP.astype(int)).mean() < 4


def test_a_broadcast_that_starts_between_key_frames(tmp_path):
    path = write_video(tmp_path / 'a.ts', moving_square(600))
    whole = read(path)
    path.write_bytes(path.read_bytes()[188 * 40 :])
    assert np.array_equal(read(path)[-100:], whole[-100:])


@pytest.mark.parametrize('turns', [1, 2, 3])
def test_rotated_video_comes_upright(tmp_path, turns):
    stored = np.rot90(CLIP, -turns, (1, 2))
    path = write_video(tmp_path / 'phone.mp4', stored, rotation=90 * turns)
    assert np.abs(read(path) - CLIP.astype(int)).mean() < 4


def alpha(frames):
    return np.concatenate([frames, np.full_like(frames[..., :1], 255)], axis=-1)


@pytest.mark.parametrize(
    ('name', 'frames', 'expected'),
    [
        ('{}.png', CLIP, CLIP),
        ('Кадр {:04}.PNG', CLIP, CLIP),
        ('{}.bmp', CLIP, CLIP),
        ('f_{}.TIFF', CLIP, CLIP),
        ('{}.png', alpha(CLIP), CLIP),
        ('{}.png', CLIP.astype(np.uint16) * 257, CLIP),
        ('{}.tif', CLIP.astype(np.uint16) * 257, CLIP),
        ('{}.png', GREY.astype(np.uint16) * 257, GREY),
        ('{}.png', GREY.astype(np.uint16) * 256, GREY),
        ('{}.tif', GREY.astype(np.float32) / 255, GREY),
    ],
)
def test_frame_folders(tmp_path, name, frames, expected):
    for number, frame in enumerate(frames, start=1):
        bgr = frame[..., [2, 1, 0, 3][: frame.shape[2]]] if frame.shape[2] > 1 else frame
        stem, suffix = name.format(number).rsplit('.')
        encoded = cv2.imencode(f'.{suffix}', bgr)[1].tobytes()
        (tmp_path / f'{stem.upper() if number % 2 else stem}.{suffix}').write_bytes(encoded)
    for stray in ('.DS_Store', 'Thumbs.db', '._1.png', 'folder.jpg', 'desktop.ini'):
        (tmp_path / stray).write_bytes(b'junk')
    assert np.array_equal(read(tmp_path), expected)


def test_jpeg_orientation(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(CLIP[0])).save(tmp_path / '1.jpg', exif=exif, quality=95)
    assert np.abs(read(tmp_path) - CLIP[:1].astype(int)).mean() < 2


@pytest.mark.parametrize(
    ('names', 'cause'),
    [
        (['1.png', '01.jpg'], 'the same frame'),
        (['a1.png', 'b1.png'], 'two sequences'),
        (['1_rgb.png', '1_depth.png'], 'two sequences'),
        ([], 'no pictures'),
    ],
)
def test_ambiguous_folders_say_why(tmp_path, names, cause):
    for name in names:
        Image.fromarray(CLIP[0]).save(tmp_path / name)
    with pytest.raises(MediaError, match=cause):
        read(tmp_path)


@pytest.mark.parametrize(
    ('array', 'expected'),
    [
        (CLIP.astype(np.int64), CLIP),
        (CLIP / 255, CLIP),
        ((CLIP / 255).astype(np.float16), CLIP),
        ((CLIP.astype(np.uint16) * 257).astype('>u2'), CLIP),
        (np.asfortranarray(CLIP), CLIP),
        (CLIP.transpose(0, 3, 1, 2), CLIP),
        (alpha(CLIP), CLIP),
        (GREY[..., 0], GREY),
    ],
)
def test_arrays(tmp_path, array, expected):
    np.save(tmp_path / 'a.npy', array)
    assert np.array_equal(read(array), expected)
    assert np.array_equal(read(tmp_path / 'a.npy'), expected)


@pytest.mark.parametrize(
    ('array', 'cause'),
    [
        (np.where(CLIP == 240, np.inf, 0.5), 'NaN or infinite'),
        (CLIP / 127 - 1, 'scale is unclear'),
        (CLIP[0], 'is not T H W'),
        (CLIP[:0], 'empty'),
        (np.zeros((1, 9000, 8), np.uint8), 'a side may be 1 to 8192'),
        (np.array([{}]), 'not a .npy array of numbers'),
    ],
)
def test_bad_arrays_name_the_file_and_cause(tmp_path, array, cause):
    np.save(tmp_path / 'a.npy', array)
    with pytest.raises(MediaError, match=f'a.npy: .*{cause}'):
        read(tmp_path / 'a.npy')


def test_a_playlist_is_not_followed(tmp_path):
    write_video(tmp_path / 'other.ts', CLIP)
    (tmp_path / 'list.mp4').write_text('ffconcat version 1.0\nfile other.ts\n')
    with pytest.raises(MediaError, match='not a video'):
        read(tmp_path / 'list.mp4')


def test_real_files(real_data):
    videos = real_data / 'videos'
    counts = {'stream-of-water.webm': 90, 'people-detection.gif': 23, 'frames_asl_walk': 40}
    assert {name: len(read(videos / name)) for name in counts} == counts
    import decord

    for path in (videos / 'rotation').iterdir():
        ours = read(path)
        theirs = decord.VideoReader(str(path), height=ours.shape[1], width=ours.shape[2])
        assert np.abs(ours - theirs[:].asnumpy().astype(int)).mean() < 4


def test_a_frame_that_an_avi_has_lost_is_noticed(tmp_path):
    path = write_video(tmp_path / 'a.avi', moving_square(12), 'mpeg4')
    with av.open(path) as container:
        start = list(container.demux())[5].pos
    with path.open('rb+') as file:
        file.seek(start - 8)
        file.write(bytes(16))
    with pytest.raises(MediaError, match='frames are lost'):
        list(open_source(path).frames())
