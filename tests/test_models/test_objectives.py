"""What each term of each objective is, and which parts it reaches."""

from dataclasses import replace
from math import log

import pytest
import torch
from support import build
from torch import nn

from mmvidpred.structures import Batch

EC, EM, G = 'content_encoder', 'motion_encoder', 'generator'
MCNET = {EM, 'lstm', EC, 'combination', 'residuals', 'decoder'}
FORWARD, PATH = {EC, EM, G, 'lstm', 'path_lstm'}, dict(path={'path_lstm'})
SUPPRESSION = dict(
    reversal={EC},
    content_adversarial={EM, 'content_critic'},
    motion_adversarial={EC, 'motion_critic'},
)
REACH = {
    'msnet': dict(
        reproduce=dict(
            reconstruction={EC, EM, G},
            frame_adversarial={EC, EM, G, 'frame_critic'},
            **SUPPRESSION,
        ),
        critics={name: {name} for name in ('frame_critic', 'content_critic', 'motion_critic')},
        forecast=dict(latent={EM, 'lstm'}),
        path=PATH,
        joint=dict(
            pixel=FORWARD,
            frame_adversarial={*FORWARD, 'frame_critic'},
            **PATH,
            **SUPPRESSION,
        ),
    ),
    'seenet': dict(
        content=dict(consistency={EC}, content_reconstruction={EC, 'content_decoder'}),
        motion=dict(
            shuffle={EM, 'lstm', 'shuffle_critic'},
            motion_reconstruction={EM, 'lstm', 'motion_decoder'},
        ),
        generator=dict(pixel=FORWARD, adversarial={*FORWARD, 'frame_critic'}, **PATH),
        path=PATH,
        critic=dict(frame_critic={'frame_critic'}),
    ),
    'drnet': dict(
        reproduce=dict(
            reconstruction={EC, 'pose_encoder', G},
            similarity={EC},
            adversarial={'pose_encoder', 'scene_critic'},
        ),
        critic=dict(scene_critic={'scene_critic'}),
    ),
    'mcnet': dict(
        generator=dict(pixel=MCNET, gradient=MCNET, adversarial={*MCNET, 'critic'}),
        critic=dict(critic_real={'critic'}, critic_fake={'critic'}),
    ),
}


@pytest.mark.parametrize('method', REACH)
def test_each_term_reaches_only_its_parts(method):
    model, batch = build(method)
    names, parameters = zip(*model.named_parameters(), strict=True)
    for objective, expected in REACH[method].items():
        reached = {}
        for term, value in getattr(model, f'loss_{objective}')(batch).items():
            gradients = torch.autograd.grad(value, parameters, retain_graph=True, allow_unused=True)
            live = [n for n, g in zip(names, gradients, strict=True) if g is not None and g.any()]
            reached[term] = {name.split('.')[0] for name in live}
        assert reached == expected


def test_seenet_joint_is_its_three_objectives():
    model, batch = build('seenet')
    apart = {**model.loss_content(batch), **model.loss_motion(batch), **model.loss_generator(batch)}
    torch.testing.assert_close(model.loss_joint(batch), apart)


class Function(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.forward = function


def level(x):
    """The grey level of each channel of flat frames."""
    return x.mean((-2, -1))


def ramps(flow=None):
    """Two clips of flat frames: 0, 0.1, … 0.6, and half that."""
    levels = torch.arange(7.0) * torch.tensor([[0.1], [0.05]])
    frames = levels[..., None, None, None].expand(2, 7, 1, 32, 32)
    return Batch(frames[:, :4], frames[:, 4:], torch.tensor([0, 1]), torch.tensor([5, 6]), flow)


def softplus(*values):
    return nn.functional.softplus(torch.tensor(values)).mean().item()


def floats(terms):
    return {name: value.item() for name, value in terms.items()}


def test_msnet_equations():
    model, _ = build(
        'msnet', {'model.offsets': (2, 2), 'model.pixel_loss': dict(_delete_=True, type='MSELoss')}
    )
    model.content_encoder = Function(lambda pair: (level(pair)[:, :1],))  # the first frame
    model.motion_encoder = Function(lambda pair: (level(pair).diff(),))  # the change
    model.generator = Function(lambda c, m, reference: reference[:, None] + m[..., None, None] / 2)
    model.lstm = Function(lambda codes, horizon: codes[:, :1].expand(-1, horizon, -1))
    model.frame_critic = Function(lambda pair: level(pair).diff())
    model.content_critic = Function(lambda a, b: 10 * (a + b))
    model.motion_critic = Function(lambda code: code)
    # The references are 0.3 and 0.15, the targets 0.5 and 0.25, reproduced as 0.4 and 0.2.
    assert floats(model.loss_reproduce(ramps())) == pytest.approx(
        dict(
            reconstruction=(0.1**2 + 0.05**2) / 2,
            reversal=(0.1**2 + 0.05**2) / 2,
            frame_adversarial=softplus(-0.2, -0.1),
            content_adversarial=softplus(2.0, 1.0) + softplus(-2.0, -1.0),
            motion_adversarial=softplus(0.2, 0.1) + softplus(-0.2, -0.1),
        ),
        rel=1e-4,
    )
    assert floats(model.loss_critics(ramps())) == pytest.approx(
        dict(
            frame_critic=softplus(-0.3, -0.15) + softplus(0.2, 0.1),
            content_critic=softplus(-2.0, -1.0) + softplus(1.5),
            motion_critic=softplus(-0.2, -0.1) + softplus(0.2, 0.1),
        ),
        rel=1e-4,
    )
    # The forecast stays at offset −3, where the truth is +1, +2 and +3.
    squares = (4**2 + 5**2 + 6**2) / 3 * (0.1**2 + 0.05**2) / 2
    assert model.loss_forecast(ramps())['latent'] == pytest.approx(squares, rel=1e-4)


def test_msnet_distant_frames_are_never_neighbours():
    model, _ = build('msnet')
    model.content_encoder = Function(lambda pair: (level(pair).diff(),))
    gaps = set()
    for seed in range(40):
        batch = replace(ramps(), seeds=torch.tensor([seed, 0]))
        gaps.add(round(model._distant_content(batch)[0].item() * 10))
    assert gaps == {-2, 2, 3, 4}


def test_seenet_equations():
    options = {'model.targets': None, 'model.accumulate': False, 'model.flow_scale': 5.0}
    model, _ = build('seenet', {**options, 'model.pixel_loss': dict(_delete_=True, type='L1Loss')})
    model.content_encoder = model.motion_encoder = Function(lambda x: (level(x),))
    model.content_decoder = Function(
        lambda code: (code + 0.2)[..., None, None].expand(-1, -1, 32, 32)
    )
    model.motion_decoder = Function(lambda code: code[..., None, None].expand(-1, -1, 32, 32))
    model.lstm = Function(lambda codes, horizon: codes[:, -1:].expand(-1, horizon, -1))
    model.generator = Function(lambda c, m, reference: reference[:, None].expand(-1, 3, -1, -1, -1))
    model.shuffle_critic = Function(lambda codes: 0 * codes[:, 0, :1])
    model.frame_critic = Function(level)
    # Flow of 0…5 pixels. The forecast stays at 2, where the truth is 3, 4 and 5.
    batch = ramps(torch.arange(6.0)[:, None, None, None].expand(2, 6, 2, 32, 32))
    across = torch.tensor([0.05, 0.05, 0.15, 0.1, 0.2, 0.3])  # from frame 2n to the other's 2n+1
    assert floats(model.loss_joint(batch)) == pytest.approx(
        dict(
            consistency=((0.1**2 + 0.05**2) / 2 + (1 - across).square().mean().item()) / 2,
            content_reconstruction=0.2,
            motion_reconstruction=2 / (2 * 5.0),
            shuffle=2 * log(2),
            pixel=(0.2 + 0.1) / 2,
            adversarial=softplus(-0.3, -0.15),
        ),
        rel=1e-4,
    )


def test_convlstm_teacher_forcing_reads_the_future_only_when_on():
    model, batch = build('convlstm')
    other = replace(batch, future=batch.future.flip(0))
    model.pixel_loss = Function(lambda predicted, target: predicted)
    assert torch.equal(model.loss_main(batch)['pixel'], model.loss_main(other)['pixel'])
    model.teacher_forcing = 1.0
    forced, changed = model.loss_main(batch)['pixel'], model.loss_main(other)['pixel']
    assert torch.equal(forced[:, :4], changed[:, :4])
    assert not torch.equal(forced[:, 4], changed[:, 4])
