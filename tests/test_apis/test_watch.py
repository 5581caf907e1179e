import csv
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from support import panning, write_video

from mmvidpred.apis import FrameStream, Watcher
from mmvidpred.cli import main
from mmvidpred.io.reading import open_source

EVENT = 14


@pytest.fixture(scope='module')
def readings():
    stream = FrameStream('anyvideo')
    return lambda frames: list(map(Watcher(stream), frames))


def planted(kind):
    clip, square = panning(EVENT + 3), np.random.default_rng(0).integers(256, size=(4, 4, 3))
    if kind in ('appears', 'vanishes'):
        times = slice(EVENT, None) if kind == 'appears' else slice(EVENT)
        clip = panning(EVENT + 3, speed=0)
        clip[times, 30:42, 60:72] = square.repeat(3, axis=0).repeat(3, axis=1)
    elif kind == 'speeds up':
        clip[EVENT:] = panning(EVENT + 9)[EVENT + 2 :: 3]
    elif kind == 'freezes':
        clip[EVENT:] = clip[EVENT - 1]
    elif kind == 'cut':
        clip[EVENT:] = panning(3, seed=1)
    return clip


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def count_frames(path):
    return sum(1 for _ in open_source(path).frames())


def arguments(source, folder):
    outputs = ['--out', str(folder / 'frames.csv'), '--video', str(folder / 'marked.mp4')]
    return ['watch', 'anyvideo', str(source), *outputs]


@pytest.mark.parametrize('kind', ['appears', 'vanishes', 'speeds up', 'freezes', 'cut'])
def test_an_event_peaks_on_its_first_frame(readings, kind):
    found = readings(planted(kind))
    assert [reading.flag for reading in found[10 : EVENT + 1]] == [False] * 4 + [True]
    assert max(found[10:], key=lambda reading: reading.surprise).frame == EVENT
    if kind in ('appears', 'vanishes'):
        x, y, width, height = found[EVENT].box
        assert x < 66 < x + width < x + 25
        assert y < 36 < y + height < y + 25


@pytest.mark.parametrize('share', [1 / 3, 1 / 2, 4 / 5])
def test_a_changed_frame_rate_is_no_event(readings, share):
    found = readings(panning(24)[(np.arange(24) * share).astype(int)])
    assert [reading.flag for reading in found[10:]] == [False] * 14


def test_key_frames_of_a_noisy_still_camera_are_no_events(readings, tmp_path):
    noise = np.random.default_rng(0).normal(0, 3, (20, 96, 128, 1))
    clip = (panning(1) + noise).clip(0, 255).astype(np.uint8)
    first, second = (write_video(tmp_path / f'{t}.mp4', clip[t : t + EVENT]) for t in (0, EVENT))
    found = readings([*open_source(first).frames(), *open_source(second).frames()])
    assert [reading.flag for reading in found[10:]] == [False] * 10


def test_a_lamp_that_blinks_becomes_usual(readings):
    clip = panning(40, speed=0)
    clip[2::9, 30:42, 60:72] = 255, 0, 0
    assert not any(reading.flag for reading in readings(clip)[20:])


@pytest.mark.parametrize('shape', [(1, 1, 3), (4, 300, 1), (300, 9, 3), (20, 20, 1)])
def test_any_shape_is_watched(readings, shape):
    frames = np.random.default_rng(0).integers(256, size=(11, *shape), dtype=np.uint8)
    assert np.isfinite(readings(frames)[-1].surprise)


def test_a_row_depends_on_no_later_frame(readings):
    assert readings(planted('cut'))[:EVENT] == readings(planted('freezes'))[:EVENT]


def test_a_fixed_size_model_watches_too(trained):
    found = list(map(Watcher(trained('convlstm')), planted('none')))
    assert found[3].psnr is None
    assert found[4].psnr > 0 and found[-1].surprise > 0


def test_the_command_writes_what_the_object_returns(readings, tmp_path, capsys):
    source = write_video(tmp_path / 'a.mkv', planted('appears'), 'ffv1', 'bgr0', fps=10)
    assert main(arguments(source, tmp_path)) == 0
    table, expected = rows(tmp_path / 'frames.csv'), readings(planted('appears'))
    assert [row['surprise'] for row in table] == [
        '' if reading.surprise is None else f'{reading.surprise:.3f}' for reading in expected
    ]
    assert (table[EVENT]['time'], table[EVENT]['flag']) == ('1.400', '1')
    assert '1 event\n0:00:01.40 to' in capsys.readouterr().out
    assert count_frames(tmp_path / 'marked.mp4') == len(table)


def test_a_change_of_size_loses_no_row(tmp_path, capsys):
    clips = panning(12), panning(12)[:, :64, :80]
    parts = [write_video(tmp_path / 'part.ts', clip).read_bytes() for clip in clips]
    (tmp_path / 'a.ts').write_bytes(b''.join(parts))
    main(arguments(tmp_path / 'a.ts', tmp_path))
    assert 'the size changes to 80×64 at frame 12' in capsys.readouterr().err
    assert len(rows(tmp_path / 'frames.csv')) == count_frames(tmp_path / 'marked.mp4') == 24


def test_watching_goes_on_after_damage(tmp_path, capsys):
    source = write_video(tmp_path / 'a.mp4', panning(48, speed=1), 'mpeg4')
    data = bytearray(source.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 400] = bytes(400)
    source.write_bytes(data)
    assert main(arguments(source, tmp_path)) == 1
    assert 'watching goes on' in capsys.readouterr().err
    assert len(rows(tmp_path / 'frames.csv')) == count_frames(tmp_path / 'marked.mp4') >= 40


@pytest.mark.parametrize('ending', ['mid-frame', 'ctrl-c'])
def test_a_stream_that_stops_leaves_both_files_whole(ending, tmp_path):
    data = write_video(tmp_path / 'a.nut', panning(30), 'ffv1', 'bgr0').read_bytes()
    command, table = [sys.executable, '-m', 'mmvidpred'], tmp_path / 'frames.csv'
    pipes = dict(stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    with subprocess.Popen(command + arguments('-', tmp_path), **pipes) as process:
        process.stdin.write(data[: int(len(data) * 25.5 / 30)])
        process.stdin.flush()
        if ending == 'ctrl-c':  # while the camera is silent
            while process.poll() is None and not (table.exists() and len(rows(table)) >= 20):
                time.sleep(0.1)
            process.send_signal(signal.SIGINT)
        else:
            process.stdin.close()
        assert process.wait(120) == (130 if ending == 'ctrl-c' else 1)
        assert b'warning: standard input: ' in process.stderr.read()
    assert len(rows(table)) == count_frames(tmp_path / 'marked.mp4') >= 20


def test_a_bad_input_leaves_an_earlier_table_alone(tmp_path, capsys):
    (tmp_path / 'frames.csv').write_text('earlier')
    (tmp_path / 'a.mp4').write_text('no video')
    assert main(arguments(tmp_path / 'a.mp4', tmp_path)) == 1
    assert 'a.mp4' in capsys.readouterr().err
    assert (tmp_path / 'frames.csv').read_text() == 'earlier'
