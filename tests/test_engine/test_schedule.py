import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import tiny

from mmvidpred.apis.running import train
from mmvidpred.engine import VideoRunner
from mmvidpred.engine.schedule import share_out
from mmvidpred.errors import UserError


@given(st.integers(1, 10**4), st.lists(st.integers(1, 10**6), min_size=1, max_size=6))
def test_stages_scale_in_proportion(total, lengths):
    shares = share_out(total, lengths)
    assert min(shares) >= 1
    assert sum(shares) == max(total, len(lengths))
    for share, length in zip(shares, lengths, strict=True):
        assert abs(share - length * total / sum(lengths)) <= len(lengths)
    assert share_out(sum(lengths), lengths) == lengths


def test_schedulers_scale_with_their_stage(tmp_path):
    warm_up = [dict(type='LinearLR', start_factor=0.1, end=100)]
    options = {'param_scheduler': warm_up, 'train_cfg.max_iters': 100}
    for name, iters in dict(reproduce=50, forecast=4950, finetune=5000).items():
        options[f'train_cfg.stages.{name}.iters'] = iters
    options['train_cfg.stages.finetune.param_scheduler'] = [dict(warm_up[0], end=1000)]
    stages = VideoRunner.from_cfg(tiny('msnet', tmp_path, options)).train_loop.stages
    assert [(stage.begin, stage.end) for stage in stages] == [(0, 1), (1, 50), (50, 100)]
    spans = [[(s['begin'], s['end']) for s in stage.param_scheduler] for stage in stages]
    assert spans == [[], [], [(50, 60)]]


@pytest.mark.parametrize(
    ('key', 'value', 'message'),
    [
        ('updates.forecast.parts', ['lstn'], "part 'lstn'; did you mean 'lstm'.*generator"),
        ('updates.joint.objectives', ['joint_'], "objective 'joint_'.*critics, forecast"),
        ('order', ['reproduce', 'forcast'], "stage 'forcast'.*finetune, forecast, reproduce"),
        ('stages.finetune.updates', ['joints'], "update 'joints'.*Valid: critics"),
        ('stages.finetuen.iters', 5, "stage 'finetuen' lacks updates.*Valid: finetune"),
        ('stages.finetune.itres', 5, "'itres'; did you mean 'iters'"),
        ('stages.finetune.monitor', 'pnsr', "monitor 'pnsr'.*psnr"),
        ('weights.reversall', 0, "loss term 'reversall'.*reversal"),
        ('stages.forecast.optim_wrapper', dict(accumulative_counts=2), 'micro_batches'),
    ],
)
def test_mistyped_names_fail_before_training(tmp_path, key, value, message):
    options = {f'train_cfg.{key}': value, 'default_hooks.checkpoint.interval': 1}
    with pytest.raises(UserError, match=message):
        train(tiny('msnet', tmp_path, options))
    assert not list(tmp_path.glob('*.pth'))
