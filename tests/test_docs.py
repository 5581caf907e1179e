"""The manual's commands, run in order on made-up data with training cut short."""

import gzip
import re
import shlex

import cv2
import numpy as np
import pytest
from marks import slow
from support import ROOT, moving_square, write_idx, write_video

from mmvidpred.cli import build_parser, main
from mmvidpred.config import datasets_of, load_config

PAGES = [ROOT / 'README.md', *sorted(ROOT.glob('docs/*.md')), *sorted(ROOT.glob('*/*/README.md'))]
PAGES = [page for page in PAGES if not page.relative_to(ROOT).parts[0].startswith('.')]
SLOW_PAGES = ('own-videos.md', 'analysis.md', 'fields.md', 'anyvideo.md', 'other-models.md')
SAME_COMMANDS = {'tools/train.py': 'train', 'tools/test.py': 'test'}
# These need the network: for data, or for PWC-Net's weights.
ONLINE = re.compile(r'^prepare |seenet_kth\.py')
QUICK = {
    'train': '--max-iters 4 --cfg-options train_dataloader.batch_size=2 '
    'train_dataloader.num_workers=0 val_dataloader.dataset.max_clips=1 '
    'default_hooks.preview.clips=0 default_hooks.checkpoint.interval=2',
    'test': '--cfg-options test_dataloader.dataset.max_clips=2 default_hooks.preview.clips=1',
    'clips': '--cfg-options test_dataloader.dataset.max_clips=2',
    'analyze': '--max-clips 12',
    'export': '--horizon 1',
}


def blocks(page):
    return re.findall(r'^```(bash|python)\n(.*?)^```', page.read_text('utf-8'), re.M | re.S)


def commands(block):
    """Each line's words, without the variables that it sets."""
    for line in block.replace('\\\n', ' ').splitlines():
        words = shlex.split(line, comments=True)
        while words and re.match(r'[A-Z_]+=', words[0]):
            del words[0]
        if words:
            yield words


@pytest.fixture(scope='module')
def inputs(tmp_path_factory):
    """The files that the manual takes a reader to have."""
    root = tmp_path_factory.mktemp('inputs')
    write_video(root / 'my_videos' / 'a.mp4', moving_square(170))
    write_video(root / 'clip.mp4', moving_square(40))
    splits = datasets_of(load_config('msnet_kth_subset')).values()
    names = [name for split in splits for name in split['videos'][::2]]
    for seed, name in enumerate(names):
        write_video(root / f'data/kth/{name}_uncomp.avi', moving_square(33, seed=seed), 'mpeg4')
    listed = ''.join(f'{name} 1 33\n' for split in splits for name in split['videos'])
    (root / 'data/kth/train_data_list_trimmed.txt').write_text(listed)
    (root / 'data/kth/test_data_list.txt').touch()
    (root / 'pgm').mkdir()
    for time, frame in enumerate(moving_square(40)):
        pgm = cv2.imencode('.pgm', frame[..., 0])[1].tobytes()
        (root / f'pgm/{time:02}.pgm.gz').write_bytes(gzip.compress(pgm))
    (root / 'data/mnist').mkdir()
    digits = np.random.default_rng(0).integers(256, size=(24, 28, 28))
    for prefix in ('train', 't10k'):
        write_idx(root / f'data/mnist/{prefix}-images-idx3-ubyte.gz', digits)
        write_idx(root / f'data/mnist/{prefix}-labels-idx1-ubyte.gz', np.arange(24) % 10)
    np.save(root / 'data/mnist/mnist_test_seq.npy', np.zeros((20, 2, 64, 64), np.uint8))
    return [*root.iterdir(), ROOT / 'configs', ROOT / 'projects']


def run(arguments):
    build_parser().parse_args(arguments)
    if ONLINE.search(' '.join(arguments)):
        return
    quick = QUICK.get(arguments[0], '').split()
    if '--cfg-options' in arguments:  # which the manual always writes last
        place = arguments.index('--cfg-options')
        arguments, quick = arguments[:place], quick + arguments[place + 1 :]
    assert main(arguments + quick) == 0, arguments


@pytest.mark.parametrize(
    'page',
    [slow(p)[0] if p.name in SLOW_PAGES else p for p in PAGES if blocks(p)],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_a_pages_commands_run(page, inputs, tmp_path, monkeypatch):
    for path in inputs:
        (tmp_path / path.name).symlink_to(path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / 'projects' / 'example')
    for language, block in blocks(page):
        if language == 'python':
            exec(block, {})
            continue
        for words in commands(block):
            program, *rest = words[1:] if words[0] == 'python' else words
            if program == 'mmvidpred':
                run(rest)
            elif program in SAME_COMMANDS:
                run([SAME_COMMANDS[program], *rest])
            elif program == 'make':
                assert f'\n{rest[0]}:' in (ROOT / 'Makefile').read_text()
            else:  # installing, launching and timing have tests or scripts of their own
                assert program in ('pip', 'pytest') or (ROOT / program).exists(), words


@pytest.mark.parametrize('page', PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r'\]\((?!http)([^)#]*)#?([^)]*)\)', page.read_text('utf-8')):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r'^#+ (.*)', target.read_text('utf-8'), re.M)
            assert anchor in [re.sub(r'[^\w-]', '', h.lower().replace(' ', '-')) for h in headings]
