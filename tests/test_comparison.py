import csv
import json
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support import tiny

from mmvidpred.apis.running import test as run_test
from mmvidpred.cli import main
from mmvidpred.comparison import compare, interval, resampled_means
from mmvidpred.comparison.table import as_markdown
from mmvidpred.errors import UserError

AWKWARD = ['<script>alert(1)</script> | *a* $\\x$ &amp;', '=1+1', '_日本語, "b"']


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.links = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name in ('src', 'href')]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture(scope='module')
def runs(trained, tmp_path_factory):
    root, methods = tmp_path_factory.mktemp('runs'), ('msnet', 'convlstm', 'simvp')
    for method in methods:
        run_test(tiny(method, root / method), trained(method))
    return [root / method for method in methods]


def table(folder):
    with open(folder / 'table.csv', encoding='utf-8-sig', newline='') as file:
        return {row['run']: row for row in csv.DictReader(file)}


def test_the_table_holds_what_the_tests_measured(runs, tmp_path):
    assert main(['compare', *map(str, runs), '--out', str(tmp_path), '--by', 'mse']) == 0
    rows = table(tmp_path)
    assert len(rows) == 3 + 4
    errors = [float(row['mse']) for row in rows.values()]
    assert errors == sorted(errors)
    for run in runs:
        report, row = json.loads((run / 'metrics.json').read_text()), rows[run.name]
        assert float(row['psnr']) == pytest.approx(report['psnr'])
        assert float(row['psnr_low']) < report['psnr'] < float(row['psnr_high'])
        assert float(row['gap']) == pytest.approx(report['mse'] - errors[0], abs=1e-6)
        assert int(row['clips_trained_on']) == 2 * report['training']['iterations']
    assert float(rows['(copy last)']['ssim']) == pytest.approx(
        report['baselines']['copy_last']['ssim']
    )
    assert (tmp_path / 'curves.png').read_bytes().startswith(b'\x89PNG')


def test_cost_by_hand(runs):
    # Two layers of 8 channels on 8×8 patches of a 32-pixel frame, run for 3 + 3 steps.
    cfg, cost = tiny('convlstm', '.'), json.loads((runs[1] / 'metrics.json').read_text())['cost']
    patch, kernel = cfg.model.patch_size**2, cfg.model.kernel**2
    weights = kernel * 32 * (patch + 8 + 8 + 8) + 8 * patch
    assert weights <= cost['parameters'] <= weights + 64 + patch
    assert cost['gmac'] * 1e9 == pytest.approx(6 * 32 * 32 / patch * weights, rel=0.02)


def test_the_page_stands_alone_and_names_stay_text(runs, tmp_path):
    compare(runs, tmp_path, AWKWARD)
    page = Page((tmp_path / 'index.html').read_text(encoding='utf-8'))
    assert all(page.texts.count(name) == 2 for name in AWKWARD)  # its row and its film
    assert page.tags.count('figure') == 1 + 3
    assert 'script' not in page.tags
    assert all(link.startswith('data:') for link in page.links)
    assert {AWKWARD[0], "'=1+1", AWKWARD[2]} <= table(tmp_path).keys()


@given(st.text('ab \\`*_[]()<>|&;~$#!:/', min_size=1).filter(str.strip))
def test_any_name_is_text_in_markdown(name):
    markdown = as_markdown([['', 'Run'], ['1', name]])
    page = Page(MarkdownIt().enable(['table', 'strikethrough']).render(markdown))
    assert [text for text in page.texts if text.strip()] == ['Run', '1', ' '.join(name.split())]


@pytest.mark.parametrize(
    ('options', 'cause'),
    [
        ({'test_evaluator.ssim': 'openstl'}, 'ssim is openstl, not gaussian'),
        ({'test_dataloader.dataset.max_clips': 4}, 'clips is 4, not 5'),
        ({'clip.horizon': 2}, 'horizon is 2, not 3'),
        ({'test_dataloader.dataset.pipeline': [dict(type='RandomZoom')]}, 'its frames differ'),
    ],
)
def test_other_data_or_protocols_are_refused(runs, trained, tmp_path, options, cause):
    run_test(tiny('simvp', tmp_path / 'other', options), trained('simvp'))
    with pytest.raises(UserError, match=f'other: cannot be ranked with .*msnet: {cause}'):
        compare([runs[0], tmp_path / 'other'], tmp_path / 'out')
    assert not (tmp_path / 'out').exists()


@pytest.mark.parametrize('name', ['metrics.json', 'metrics.npz', 'examples.npz'])
def test_a_damaged_file_is_named(runs, tmp_path, name):
    copy = shutil.copytree(runs[0], tmp_path / 'copy')
    (copy / name).write_bytes((copy / name).read_bytes()[:100])
    with pytest.raises(UserError, match=f'{name}: damaged'):
        compare([copy], tmp_path / 'out')


def test_untested_repeated_and_mixed_up_runs(runs, tmp_path):
    with pytest.raises(UserError, match=r'metrics\.json: not found; `mmvidpred test`'):
        compare([tmp_path], tmp_path / 'out')
    with pytest.raises(UserError, match='as many different names'):
        compare([runs[0], runs[0]], tmp_path / 'out')
    copy = shutil.copytree(runs[0], tmp_path / 'copy')
    shutil.copy(runs[1] / 'metrics.npz', copy)
    with pytest.raises(UserError, match='not from this test'):
        compare([copy], tmp_path / 'out')


def test_more_clips_of_the_same_videos_do_not_narrow_an_interval():
    values, videos = np.random.default_rng(0).normal(size=100), np.arange(100)
    once = interval(resampled_means(values, videos))
    np.testing.assert_allclose(once, interval(resampled_means(values.repeat(9), videos.repeat(9))))
    expected = values.mean() + np.array([-1.96, 1.96]) * values.std() / 10
    np.testing.assert_allclose(once, expected, atol=0.02)
