"""Tiny versions of the shipped configs, made-up videos, and a loopback server."""

import gzip
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import av
import cv2
import numpy as np
import torch
from mmengine.hooks import Hook
from PIL import Image
from torch.utils.data import default_collate

from mmvidpred.config import SPLITS, load_config
from mmvidpred.datasets.scenes.textures import texture
from mmvidpred.io.weights import read_weights
from mmvidpred.registry import DATASETS, MODELS

ROOT = Path(__file__).parents[1]
CLIP = dict(context=4, horizon=3, size=32, channels=1)
METHODS = {
    'msnet': ('msnet_demo', {'train_cfg.updates.forecast.every': 1}),
    'seenet': ('seenet_demo', {'train_cfg.updates.motion.every': 1}),
    'drnet': ('drnet_mmnist_small', {}),
    'simvp': ('simvp_mmnist_small', {'model.translator.drop_path': 0.2}),
    'convlstm': ('convlstm_mmnist_small', {'model.widths': [8, 8]}),
    'trajgru': ('trajgru_mmnist_small', {'model.widths': [8, 8], 'model.stem': 8}),
    'frnn': ('frnn_mmnist_small', {'model.widths': [8, 8], 'model.depth': 2}),
    'mcnet': (
        'mcnet_mmnist',
        {
            'model.widths': [8, 8, 8],
            'model.critic.widths': [8, 8],
            'model.precision': 'float32',
            'optim_wrapper.optimizer.lr': 3e-3,
        },
    ),
}
NO_LAYERS = ('msnet_mmnist_no_layers', 'seenet_mmnist_dis_no_layers')
EVERY_ITERATION = {
    'msnet_mmnist_no_layers': ('critics', 'rehearse'),
    'seenet_mmnist_dis_no_layers': ('critic', 'joint'),
}


def tiny(method, work_dir, options=None):
    """A shipped recipe on small drawn digits, with three iterations a stage."""
    name, own = METHODS.get(method, (method, {}))
    settings = {
        'clip': CLIP,
        'work_dir': str(work_dir),
        'train_cfg.precision': 'float32',
        'train_cfg.val_interval': 2,
        'default_hooks.checkpoint.max_keep_ckpts': -1,
        'default_hooks.preview.clips': 1,
        **own,
        **{f'train_cfg.updates.{update}.every': 1 for update in EVERY_ITERATION.get(name, ())},
    }
    for split, clips in dict(train=64, val=3, test=5).items():
        dataset = dict(_delete_=True, type='DrawnDigits', split=split, clips=clips, digits=1)
        settings[f'{split}_dataloader'] = dict(batch_size=2, num_workers=0, dataset=dataset)
    settings['train_dataloader']['dataset']['pipeline'] = [dict(type='RandomFlip')]
    flow = {key: value for key, value in (options or {}).items() if key == 'model.flow'}
    cfg = load_config(name, {**settings, **flow})
    cfg.train_cfg.max_iters = None
    cfg.param_scheduler = [dict(type='LinearLR', start_factor=1.0, end_factor=0.5)]
    for stage in cfg.train_cfg.stages.values():
        stage.iters = 3 if len(cfg.train_cfg.order) > 1 else 6
    cfg.merge_from_dict({key: value for key, value in (options or {}).items() if key not in flow})
    return cfg


def saved(cfg, folder):
    path = Path(folder) / 'tiny.py'
    cfg.dump(str(path))
    return str(path)


def build(method, options=None):
    """A model with no layer left at zero, and a batch of three clips for it."""
    cfg = tiny(method, '.', options)
    model = MODELS.build(cfg.model)
    with torch.no_grad():
        for parameter in model.parameters():
            if not parameter.any():
                parameter.normal_(std=0.02)
    dataset = DATASETS.build(cfg.train_dataloader.dataset)
    data = default_collate([dataset[i] for i in range(3)])
    return model, model.prepare(model.data_preprocessor(data)['data_samples'])


def tensors(path):
    path = Path(path)
    return read_weights(path / 'model.safetensors' if path.is_dir() else path).tensors


def changed_parts(before, after):
    assert before.keys() == after.keys()
    return {name.split('.')[0] for name in before if not torch.equal(before[name], after[name])}


def log_of(work_dir):
    return ''.join(path.read_text() for path in sorted(Path(work_dir).glob('*/*.log')))


def hook(**methods):
    """A hook for ``custom_hooks``, from plain functions that take the runner."""
    return type('TestHook', (Hook,), {k: staticmethod(v) for k, v in methods.items()})()


def python(*args, **kwargs):
    command = [sys.executable, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **kwargs)


def free_port():
    with socket.socket() as probe:
        probe.bind(('127.0.0.1', 0))
        return str(probe.getsockname()[1])


def moving_square(frames=12, height=48, width=64, seed=0):
    """uint8 ``T H W 3``: a square that crosses a smooth background."""
    rng = np.random.default_rng(seed)
    ramp = np.linspace(rng.integers(20, 90, 3), rng.integers(100, 160, 3), width)
    clip = np.broadcast_to(ramp, (frames, height, width, 3)).astype(np.uint8)
    for time, frame in enumerate(clip):
        left = (2 * time) % (width - 8)
        frame[height // 4 : height // 2, left : left + 8] = 240
    return clip


def wandering(frames, seed=0, room=0, height=48, width=64):
    """uint8 ``T H W 3``: a disc that never takes the same way twice, before a fixed camera."""
    walls = np.random.default_rng([1, room]).integers(40, 160, (6, 8, 3), np.uint8)
    clip = np.stack([cv2.resize(walls, (width, height), interpolation=cv2.INTER_CUBIC)] * frames)
    rates, phases = np.random.default_rng([2, seed]).uniform(
        [[[0.05]], [[0]]], [[[0.3]], [[7]]], (2, 3, 2)
    )
    for time, frame in enumerate(clip):
        place = (0.5 + 0.13 * np.sin(rates * time + phases).sum(0)) * (width, height)
        cv2.circle(frame, place.astype(int).tolist(), height // 7, (250, 240, 200), cv2.FILLED)
    return clip


def panning(frames, speed=2, seed=0):
    """uint8 ``T 96 128 3``: a camera that turns steadily before a picture."""
    picture = texture(SPLITS.index('test'), seed)
    return np.stack([picture[:96, speed * time :][:, :128] for time in range(frames)])


def write_pictures(folder, names, frames):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, frame in zip(names, frames, strict=False):
        Image.fromarray(frame.squeeze()).save(Path(folder) / name)
    return Path(folder)


def write_video(
    path, frames, codec='libx264', pix_fmt='yuv420p', fps=25, rotation=0, tags=None, **options
):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), 'w', options=options) as container:
        stream = container.add_stream(codec, fps)
        codec = stream.cctx
        codec.height, codec.width, codec.pix_fmt = *frames.shape[1:3], pix_fmt
        for key, value in (tags or {}).items():
            setattr(codec, key, value)
        if rotation:
            stream.set_display_rotation(rotation)
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(frame))))
        container.mux(stream.encode())
    return Path(path)


def write_idx(path, array):
    header = bytes([0, 0, 8, array.ndim]) + np.array(array.shape, '>u4').tobytes()
    path.write_bytes(gzip.compress(header + array.astype(np.uint8).tobytes()))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name, asked = self.path[1:], self.headers.get('Range')
        self.server.requests.append((name, asked))
        if name not in self.server.files:
            return self.send_error(404)
        start = int(asked[6:-1]) if asked and self.server.ranges else 0
        body = self.server.files[name][start:]
        self.send_response(206 if start else 200)
        self.send_header('Content-Length', str(len(body)))
        self.end_headers()
        self.wfile.write(body[: self.server.cut.pop(name, None)])

    def log_message(self, *args):
        pass


@contextmanager
def serve():
    """Serves ``files``; ``cut`` breaks one response of a file after so many bytes."""
    server = ThreadingHTTPServer(('127.0.0.1', 0), _Handler)
    server.files, server.cut, server.requests, server.ranges = {}, {}, [], True
    server.url = f'http://127.0.0.1:{server.server_port}'
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
