"""The study in benchmarks/claims."""

import importlib
import re

import numpy as np
import pytest
import torch
from scipy import stats
from support import ROOT, log_of, tiny

from mmvidpred.analysis.inception import score_of
from mmvidpred.apis.running import test as run_test
from mmvidpred.apis.running import train
from mmvidpred.config import differences, load_config, plain


@pytest.fixture
def study(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / 'benchmarks' / 'claims')
    return importlib.import_module


def recorded(**roles):
    return {role: [dict(evidence=seed) for seed in seeds] for role, seeds in roles.items()}


def test_each_variant_changes_only_what_it_names(study):
    plan = study('plan')
    for job in plan.jobs():
        for name, change in plan.CHANGES.items():
            if job.seed == 0 and job.role.endswith(name):
                shared = {key: job.options[key] for key in job.options.keys() - change.keys()}
                configs = (load_config(job.config, each) for each in (shared, job.options))
                changed = list(differences(*(plain(cfg.to_dict()) for cfg in configs)))
                assert changed and all(key.startswith(tuple(change)) for key, *_ in changed)


def test_every_role_in_a_claim_is_trained(study):
    plan = study('plan')
    roles = {role for parts in plan.CLAIMS.values() for part in parts for role in part[:2]}
    assert roles <= {job.role for job in plan.jobs()}


def test_the_margin_over_seeds_is_students(study):
    ours, theirs = np.array([1.0, 1.3, 1.1]), np.array([0.9, 0.5, 0.8])
    gap, margin = study('verdicts').difference(*(np.tile(x[:, None], 9) for x in (ours, theirs)))
    expected = stats.ttest_ind(ours, theirs).confidence_interval()
    assert (gap - margin, gap + margin) == pytest.approx(expected)


@pytest.mark.parametrize(
    ('ghost', 'over_seeds', 'over_videos', 'verdict'),
    [
        (0.2, 0.01, 0.01, 'supported'),
        (0.8, 0.01, 0.01, 'not supported'),
        (0.2, 0.5, 0.01, 'undecided'),
        (0.2, 0.01, 0.5, 'undecided'),
    ],
)
def test_a_difference_must_exceed_both_spreads(study, ghost, over_seeds, over_videos, verdict):
    videos = over_videos * np.array([0, -1, 1])
    ours = [dict(ghost=ghost + over_seeds * seed + videos) for seed in (-1, 0, 1)]
    evidence = recorded(msnet=ours, msnet_plain_skips=[dict(ghost=np.full(3, 0.5))] * 3)
    assert f'plain skips: {verdict}\n' in '\n'.join(study('verdicts').report(dict(kth=evidence)))


@pytest.mark.parametrize(
    ('measures', 'verdict'),
    [(('psnr', 'ssim'), 'undecided'), (('psnr', 'ssim', 'inception'), 'supported')],
)
def test_a_claim_needs_all_of_its_measures(study, measures, verdict):
    ours, theirs = ([dict.fromkeys(measures, np.full(3, value))] * 3 for value in (2.0, 1.0))
    evidence = recorded(msnet=ours, drnet=theirs, mcnet=theirs, convlstm=theirs)
    assert f'score: {verdict}\n' in '\n'.join(study('verdicts').report(dict(mmnist=evidence)))


def test_resampled_inception_is_the_inception_score(study):
    chances = torch.rand(9, 6).softmax(1)
    means = torch.cat([chances, chances.xlogy(chances).sum(1, keepdim=True)], 1).mean(0, True)
    assert study('evidence').inception_of(means.numpy()) == pytest.approx(score_of(chances))


def test_measures_a_run(study, trained, tmp_path):
    cfg = tiny('msnet', tmp_path, {'test_dataloader.dataset.clips': 12})
    scores = run_test(cfg, trained('msnet'))
    (tmp_path / 'model.safetensors').symlink_to(trained('msnet') / 'model.safetensors')
    found = study('evidence').measure(tmp_path, cfg)['evidence']
    assert found['psnr'][0] == pytest.approx(scores['psnr'], abs=1e-4)
    assert {m for parts in study('plan').CLAIMS.values() for *_, m in parts} - found.keys() == {
        'inception'
    }


def test_scores_stand_beside_the_trivial_baselines(study):
    black = dict(psnr=13.0, ssim=0.7, mse=170.0)
    seeds = [
        dict(
            iterations=1200,
            core_minutes=4,
            scores=dict(model=dict(psnr=psnr, ssim=0.9, mse=25), black=black),
        )
        for psnr in (23, 24, 25)
    ]
    lines = list(study('scores').score_table('mmnist', dict(msnet=seeds, drnet=seeds[:1])))
    assert lines[3:6] == [
        '| `msnet` | 1,200 | 4.0 | 3 | 24.00 ± 1.00 | 0.900 ± 0.000 | 25.0 ± 0.0 |',
        '| `drnet` | 1,200 | 4.0 | 1 | 23.00 | 0.900 | 25.0 |',
        '| Black | | | | 13.00 | 0.700 | 170.0 |',
    ]


def test_a_short_paper_run_changes_no_network_or_optimiser(study, tmp_path):
    paper = study('paper')
    for name in paper.RUNS:
        configs = load_config(name), paper.short_run(name, 'data', tmp_path)
        changed = [key for key, *_ in differences(*(plain(cfg.to_dict()) for cfg in configs))]
        free = r'\w+_dataloader.dataset|model.flow|train_cfg.max_iters|work_dir|.*log'
        assert changed
        assert not [key for key in changed if not re.match(free, key)]


def test_loss_trends_keep_stages_apart(study, tmp_path):
    options = {'default_hooks.logger.interval': 1, 'log_processor.window_size': 1}
    train(tiny('msnet', tmp_path, options))
    trends = study('paper').loss_trends(tmp_path)
    assert 'forecast loss_latent' in trends
    assert 'forecast loss_reconstruction' not in trends
    logged = re.findall(r'loss_reconstruction: (\S+)', log_of(tmp_path))
    expected = float(logged[0]), float(logged[2])
    assert trends['reproduce loss_reconstruction'] == pytest.approx(expected, abs=1e-4)
