import json
from itertools import pairwise

import pytest
import torch
from marks import slow
from mmengine.runner import Runner
from support import changed_parts, hook, log_of, tensors, tiny

from mmvidpred.apis.running import train
from mmvidpred.engine import Muon, VideoRunner
from mmvidpred.engine.hooks import AdversarialBalanceHook
from mmvidpred.engine.muon import orthogonalize
from mmvidpred.errors import UserError

SGD = {'optim_wrapper.optimizer': dict(_delete_=True, type='SGD', lr=0.01)}


def run(cfg, *hooks):
    runner = VideoRunner.from_cfg(cfg)
    for extra in hooks:
        runner.register_hook(extra, 'LOWEST')
    runner.train()
    return runner


def snapshot(model):
    return {name: tensor.clone() for name, tensor in model.state_dict().items()}


def test_a_stage_changes_its_own_parts_and_no_other_bit(method, trained, tmp_path):
    stages = VideoRunner.from_cfg(tiny(method, tmp_path)).train_loop.stages
    folder = trained(method)
    for stage in stages[1:]:
        before, after = (tensors(folder / f'iter_{i}.pth') for i in (stage.begin, stage.end))
        if not stages[stages.index(stage) - 1].restore_best:
            assert changed_parts(before, after) == stage.parts
    first = [tensors(folder / f'iter_{i}.pth') for i in (1, stages[0].end)]
    assert set() < changed_parts(*first) <= stages[0].parts


def test_an_update_steps_only_its_own_parts(tmp_path):
    seen = []
    watch = hook(before_update=lambda r, update: seen.append((update, snapshot(r.model))))
    run(tiny('msnet', tmp_path, {'train_cfg.order': ['reproduce']}), watch)
    assert [update.name for update, _ in seen] == ['critics', *['reproduce', 'path'] * 3]
    for (update, before), (_, after) in pairwise(seen):
        assert changed_parts(before, after) == set(update.parts)


def test_a_run_shows_its_progress_and_leaves_pictures(tmp_path):
    backends = [dict(type='LocalVisBackend'), dict(type='TensorboardVisBackend')]
    options = {'visualizer.vis_backends': backends, 'default_hooks.logger.interval': 1}
    train(tiny('msnet', tmp_path, options))
    (line,) = [line for line in log_of(tmp_path).splitlines() if 'Stage 2/3 forecast [2/3]' in line]
    assert 'eta:' in line and 'loss_latent' in line and 'reproduce' not in line
    assert len(list(tmp_path.glob('previews/*.png'))) == 3
    (events,) = tmp_path.rglob('events.out.tfevents*')
    assert b'loss_latent' in events.read_bytes() and b'preview' in events.read_bytes()


def test_the_best_weights_of_a_stage_are_restored(tmp_path):
    def score(runner, metrics):
        metrics['psnr'] = -abs(runner.iter - 4)

    runner = VideoRunner.from_cfg(
        tiny('convlstm', tmp_path, {'default_hooks.checkpoint.interval': 1})
    )
    runner.register_hook(hook(after_val_epoch=score), 'HIGHEST')
    runner.train()
    for other in (tmp_path, tmp_path / 'best_main.pth'):
        assert not changed_parts(tensors(tmp_path / 'iter_4.pth'), tensors(other))
    assert changed_parts(tensors(tmp_path / 'iter_6.pth'), tensors(tmp_path))


@pytest.mark.parametrize('method', ['msnet', 'convlstm'])
def test_accumulation_equals_one_large_batch(method, tmp_path):
    same = {**SGD, **({'model.content_critic': None} if method == 'msnet' else {})}
    train(tiny(method, tmp_path / 'a', {**same, 'train_dataloader.batch_size': 4}))
    train(tiny(method, tmp_path / 'b', {**same, 'train_cfg.micro_batches': 2}))
    torch.testing.assert_close(tensors(tmp_path / 'a'), tensors(tmp_path / 'b'), atol=2e-5, rtol=0)


@pytest.mark.parametrize('method', ['msnet', 'seenet'])
def test_amp_and_scaled_rates_hold_in_every_stage(method, tmp_path):
    seen = {}

    def note(runner, stage):
        loop = runner.train_loop
        first = f'{stage.name}.{stage.sequence[0]}'
        seen[stage.name] = loop.steps[first].dtype, runner.optim_wrapper[first].get_lr()['lr'][0]

    scaling = {'auto_scale_lr': dict(enable=True, base_batch_size=8), 'train_cfg.micro_batches': 2}
    cfg = tiny(method, tmp_path, {**SGD, **scaling, 'train_cfg.precision': 'mixed'})
    run(cfg, hook(before_stage=note))
    assert seen == dict.fromkeys(cfg.train_cfg.order, (torch.bfloat16, pytest.approx(0.005)))
    assert all(tensor.dtype == torch.float32 for tensor in tensors(tmp_path).values())


@pytest.mark.parametrize('method', slow('msnet', 'seenet'))
def test_compiled_training_equals_eager(method, tmp_path):
    short = {**SGD, 'train_cfg.max_iters': 4, 'clip.context': 3, 'clip.horizon': 2}
    train(tiny(method, tmp_path / 'a', short))
    train(tiny(method, tmp_path / 'b', {**short, 'compile': dict(backend='aot_eager')}))
    torch.testing.assert_close(tensors(tmp_path / 'a'), tensors(tmp_path / 'b'), atol=1e-5, rtol=0)


@pytest.mark.parametrize(
    'options',
    [
        {'model.frame_critic': None},
        {'model.content_critic': None, 'model.generator.connection.type': 'PlainSkip'},
        {f'model.{name}_critic': None for name in ('frame', 'content', 'motion')},
    ],
)
def test_msnets_parts_can_be_switched_off(tmp_path, options):
    weights = tensors(train(tiny('msnet', tmp_path, {**options, 'train_cfg.max_iters': 3})))
    parts = {f'model.{name.split(".")[0]}' for name in weights}
    assert 'model.generator' in parts and not parts & options.keys()


@pytest.mark.parametrize(
    ('factor', 'message'),
    [
        (
            lambda x: x * float('nan'),
            "stage 'forecast', update 'forecast': the loss term 'latent' is nan",
        ),
        (lambda x: (x * 0).sqrt(), "stage 'forecast'.*gradient of latent is not finite"),
    ],
)
def test_non_finite_values_never_reach_the_weights(tmp_path, factor, message):
    def poison(runner, batch_idx, data_batch):
        if runner.iter == 4:
            runner.model.lstm.register_forward_hook(lambda module, args, output: factor(output))

    runner = VideoRunner.from_cfg(tiny('msnet', tmp_path, {'default_hooks.checkpoint.interval': 1}))
    runner.register_hook(hook(before_train_iter=poison))
    runner._val_loop = None
    with pytest.raises(UserError, match=message):
        runner.train()
    assert not changed_parts(tensors(tmp_path / 'iter_4.pth'), runner.model.state_dict())
    assert not (tmp_path / 'iter_5.pth').exists()


def test_a_part_that_gets_no_gradient_is_an_error(tmp_path):
    cfg = tiny('msnet', tmp_path, {'train_cfg.updates.forecast.parts': ['lstm', 'generator']})
    with pytest.raises(UserError, match='no gradient to generator'):
        train(cfg)


def test_teacher_forcing_follows_its_schedule(tmp_path):
    values = []
    watch = hook(before_update=lambda r, update: values.append(r.model.teacher_forcing))
    forcing = dict(type='ScheduledValueHook', name='teacher_forcing', start=1, end=0, until=0.5)
    run(tiny('convlstm', tmp_path, {'custom_hooks': [forcing]}), watch)
    assert values == pytest.approx([1, 2 / 3, 1 / 3, 0, 0, 0])


def test_mcnets_pausing_rule(tmp_path):
    runner, history = VideoRunner.from_cfg(tiny('mcnet', tmp_path)), []
    for real, fake in [(0.5, 0.5), (0.2, 0.5), (0.5, 0.5), (0.5, 0.8), (0.8, 0.5)]:
        outputs = dict(loss_critic_real=real, loss_critic_fake=fake)
        AdversarialBalanceHook().after_train_iter(runner, 0, outputs=outputs)
        history.append(set(runner.train_loop.paused))
    assert history == [set(), {'critic'}, {'critic'}, set(), {'generator'}]


def test_a_paused_update_reports_but_does_not_step(tmp_path):
    before = {}

    def pause(runner, stage):
        runner.train_loop.paused.add('generator')
        before.update(snapshot(runner.model))

    runner = run(tiny('mcnet', tmp_path, {'custom_hooks': []}), hook(before_stage=pause))
    assert changed_parts(before, tensors(tmp_path)) == {'critic'}
    assert 'train/loss_pixel' in runner.message_hub.log_scalars


def test_the_stock_runner_trains_our_configs(tmp_path, trained):
    Runner.from_cfg(tiny('msnet', tmp_path, {'model_wrapper_cfg': None})).train()
    assert not changed_parts(tensors(tmp_path), tensors(trained('msnet')))


def test_a_single_objective_learns_under_the_stock_loop(tmp_path):
    loop = dict(_delete_=True, by_epoch=False, max_iters=40, val_interval=100)
    train(
        tiny(
            'convlstm',
            tmp_path,
            {
                'train_cfg': loop,
                'param_scheduler': None,
                'default_hooks.logger.interval': 5,
                'log_processor.window_size': 5,
                'optim_wrapper.optimizer.lr': 0.02,
            },
        )
    )
    (scalars,) = tmp_path.glob('*/vis_data/scalars.json')
    losses = [
        row['loss'] for row in map(json.loads, scalars.read_text().splitlines()) if 'loss' in row
    ]
    assert losses[-1] < 0.85 * losses[0]


@pytest.mark.parametrize('shape', [(2, 16, 72), (2, 72, 16)])
def test_muon_evens_out_singular_values(shape):
    values = torch.linalg.svdvals(
        orthogonalize(torch.randn(shape) * torch.logspace(-1, 0, shape[2]))
    )
    assert 0.6 < values.min() <= values.max() < 1.3


def test_muon_fits_a_convolution():
    target, layer = (torch.nn.Conv2d(8, 8, 3) for _ in range(2))
    optimizer, x = Muon(layer.parameters(), lr=0.01), torch.randn(16, 8, 8, 8)
    losses = []
    for _ in range(100):
        losses.append((layer(x) - target(x).detach()).square().mean())
        optimizer.zero_grad()
        losses[-1].backward()
        optimizer.step()
    assert losses[-1] < losses[0] / 50


@pytest.mark.parametrize(
    ('config', 'options'),
    [
        ('msnet_mmnist_paper', {'model.offsets': (0, 3)}),
        ('seenet_mmnist_paper', {'model.flow': dict(_delete_=True, type='DISFlow')}),
        ('drnet_mmnist', {}),
    ],
)
def test_published_networks_train_through_every_stage(tmp_path, config, options):
    frugal = {'train_cfg.max_iters': 1, 'default_hooks.checkpoint.save_last': False}
    runner = VideoRunner.from_cfg(tiny(config, tmp_path, {**options, **frugal}))
    before = snapshot(runner.model)
    runner.train()
    assert changed_parts(before, tensors(tmp_path)) == {name.split('.')[0] for name in before}
