from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import METHODS, NO_LAYERS, build
from torch import nn

from mmvidpred.config import load_config
from mmvidpred.errors import UserError
from mmvidpred.models.backbones.conv_lstm import ConvLSTMStack
from mmvidpred.models.backbones.depthwise import LargeDepthwise
from mmvidpred.models.blocks import resize, warp
from mmvidpred.models.heads import MotionGuidedConnection
from mmvidpred.models.predictors.trajgru import TrajGRUCell
from mmvidpred.models.spec import model_spec
from mmvidpred.registry import MODELS
from mmvidpred.structures import Batch

DIS = {'model.flow': dict(_delete_=True, type='DISFlow')}
PAPER = {'msnet_mmnist_paper': {'model.offsets': (0, 3)}, 'seenet_mmnist_paper': DIS}


@pytest.mark.parametrize('method', [*METHODS, *NO_LAYERS, *PAPER])
@torch.no_grad()
def test_a_prediction_never_sees_the_future(method):
    model, batch = build(method, PAPER.get(method))
    model.eval()
    other = model.prepare(replace(batch, future=torch.rand_like(batch.future), flow=None))
    first, second = (model(batch.context, b, mode='tensor') for b in (batch, other))
    assert torch.equal(first, second)
    assert torch.equal(first, model.rollout(batch.context, 3))
    assert not torch.equal(first, model.rollout(batch.context.flip(0), 3))


@torch.no_grad()
def test_any_horizon_continues_the_same_prediction(recipe):
    model, batch = build(recipe)
    short, long = (model.eval().rollout(batch.context, horizon) for horizon in (1, 200))
    assert long.shape == (3, 200, 1, 32, 32)
    assert 0 <= long.min() <= long.max() <= 1
    torch.testing.assert_close(short, long[:, :1], atol=1e-4, rtol=0)
    torch.testing.assert_close(model.rollout(batch.context[1:2], 1), short[1:2], atol=1e-4, rtol=0)


@torch.no_grad()
def test_a_batch_in_pieces_is_the_same(monkeypatch):
    model, batch = build('seenet')
    whole = model.eval()(batch.context, batch)
    monkeypatch.setattr('mmvidpred.models.predictor.ROLLOUT_PIXELS', 2 * 32 * 32)
    torch.testing.assert_close(model(batch.context, batch), whole, atol=1e-4, rtol=0)


def test_colour_and_oblong_frames(recipe):
    model, batch = build(
        recipe,
        {
            'model.channels': 3,
            'model.size': (32, 64),
            **{
                f'train_dataloader.dataset.{k}': v
                for k, v in dict(channels=3, size=(32, 64)).items()
            },
        },
    )
    assert model.rollout(batch.context, 2).shape == (3, 2, 3, 32, 64)


def test_drnet_says_that_one_clip_is_too_few_to_train():
    model, batch = build('drnet')
    with pytest.raises(UserError, match='batch_size of 2 or more'):
        model.prepare(replace(batch, context=batch.context[:1]))


def test_rollout_says_what_it_takes():
    model, batch = build('seenet')
    for context in (batch.context[:, :2], batch.context[..., :16], batch.context.byte()):
        with pytest.raises(UserError, match=r'floats of shape \(B, 4, 1, 32, 32\)'):
            model.rollout(context, 3)
    with pytest.raises(UserError, match='horizon'):
        model.rollout(batch.context, 0)
    with pytest.raises(UserError, match='flow must have 3 steps'):
        model.rollout(batch.context, 3, flow=batch.flow[:, :4])


@pytest.mark.parametrize(
    ('change', 'cause'),
    [
        (lambda context: 255 * context, 'spans 0 to 255; divide by 255'),
        (lambda context: 2 * context - 1, 'must be in 0–1'),
        (lambda context: context / context, 'NaN or infinite'),
        (lambda context: context[:0], 'the batch is empty'),
    ],
)
def test_rollout_refuses_values_that_are_not_frames(change, cause):
    model, batch = build('convlstm')
    with pytest.raises(UserError, match=cause):
        model.rollout(change(batch.context), 3)


@torch.no_grad()
def test_pieces_make_the_same_prediction_and_come_as_they_are_needed(recipe, monkeypatch):
    model, batch = build(recipe)
    whole = model.eval().rollout(batch.context, 9)
    monkeypatch.setattr('mmvidpred.models.predictor.DECODE_PIXELS', 3 * 32 * 32 * 2)
    pieces = list(model.predict_in_pieces(batch.context, 9))
    assert max(piece.shape[1] for piece in pieces) <= 4
    torch.testing.assert_close(torch.cat(pieces, dim=1), whole, atol=1e-4, rtol=0)


def count(module):
    return sum(parameter.numel() for parameter in module.parameters())


def published(name):
    with torch.device('meta'):
        return MODELS.build(model_spec(load_config(name, DIS if 'seenet' in name else {}).model))


@pytest.mark.parametrize(
    ('name', 'millions'), [('simvp_mmnist', 46.8), ('simvp_kth', 15.6), ('convlstm_mmnist', 11.7)]
)
def test_published_sizes(name, millions):
    assert round(count(published(name)) / 1e6, 1) == millions


def test_seenet_has_the_sizes_of_its_authors_code():
    model = published('seenet_mmnist_paper')
    assert count(model.content_encoder) == 8_618_480
    assert count(model.content_decoder) == 8_626_288
    assert count(model.generator) == 8_626_288 + 32_896
    assert count(model.frame_critic) == 99_441
    assert count(model.lstm) == 156_288 + 2 * 256  # PyTorch keeps two biases a layer


@pytest.mark.parametrize(
    ('name', 'content', 'motion'),
    [('msnet_kth_paper', (8, 8, 8), (8, 8, 8)), ('msnet_mmnist_paper', (8, 4, 4), (4, 4, 4))],
)
def test_msnet_has_the_published_codes(name, content, motion):
    model = published(name)
    frames = torch.zeros(1, 2, 1, *model.clip.size, device='meta')
    assert model.encode_content(frames)[-1].shape[1:] == content
    assert model.encode_motion(frames, frames).codes.shape[2:] == motion


def test_connection_equals_one_convolution_of_the_concatenation():
    connection, skip, motion = (
        MotionGuidedConnection(4, 3),
        torch.rand(2, 4, 8, 8),
        torch.rand(6, 3, 2, 2),
    )
    weight = torch.cat([connection.from_skip.weight, connection.from_motion.weight], dim=1)
    skips = skip.repeat_interleave(3, 0)
    both = torch.cat([skips, resize(motion, (8, 8))], dim=1)
    expected = skips + nn.functional.conv2d(both, weight, connection.from_skip.bias)
    torch.testing.assert_close(connection(skip, motion), expected)


def test_a_trajgru_link_reads_the_state_where_its_flow_comes_from():
    cell, state = TrajGRUCell(0, 1, links=1, flow_width=2, kernel=1), torch.rand(1, 1, 4, 6)
    with torch.no_grad():  # one cell to the right; reset open, and nothing kept
        cell.flows[-1].bias[0] = 1
        cell.from_links.weight.copy_(torch.tensor([0.0, 0, 1]).view(3, 1, 1, 1))
        cell.from_links.bias.copy_(torch.tensor([30.0, -30, 0]))
    torch.testing.assert_close(cell(None, state)[..., 1:], state[..., :-1])


def test_frnn_encodes_no_predicted_frame():
    (model, batch), calls = build('frnn'), []
    model.stem[0].register_forward_hook(lambda *_: calls.append(1))
    frames = model.rollout(batch.context, 7)
    assert len(calls) == batch.context.shape[1]
    assert not torch.equal(frames[:, -1], frames[:, -2])


def test_conv_lstm_of_one_pixel_is_an_lstm():
    ours, theirs = ConvLSTMStack(2, [3], kernel=1), nn.LSTMCell(2, 3)
    forget, write, read, candidate = torch.cat(
        [ours.gates[0].weight.flatten(1), ours.gates[0].bias[:, None]], 1
    ).chunk(4)
    rows = torch.cat([write, forget, candidate / 2, read])
    theirs.load_state_dict(
        dict(
            weight_ih=rows[:, :2],
            weight_hh=rows[:, 2:5],
            bias_ih=rows[:, 5],
            bias_hh=torch.zeros(12),
        )
    )
    state = expected = None
    for x in torch.randn(3, 4, 2):
        hidden, state = ours(x[..., None, None], state)
        expected = theirs(x, expected)
    torch.testing.assert_close(hidden.flatten(1), expected[0])


@given(st.sampled_from([(5, 1), (7, 3)]), st.integers(1, 12), st.integers(1, 12))
def test_fast_depthwise_equals_the_plain_one(shape, height, width):
    layer, x = LargeDepthwise(3, *shape).double(), torch.randn(2, 3, height, width).double()
    inputs = [x.requires_grad_(), *layer.parameters()]
    outputs = layer(x), nn.Conv2d.forward(layer, x)
    torch.testing.assert_close(*outputs)
    torch.testing.assert_close(*(torch.autograd.grad(y.square().sum(), inputs) for y in outputs))


def test_warp_samples_at_the_displaced_pixel():
    image, displacement = torch.rand(1, 3, 6, 9), torch.zeros(1, 2, 2, 6, 9)
    displacement[:, 1, 0], displacement[:, 1, 1] = 2, 1
    still, moved = warp(image, displacement).unbind(1)
    torch.testing.assert_close(still, image)
    torch.testing.assert_close(moved[..., :-1, :-2], image[..., 1:, 2:])


@given(st.integers(0, 2**62 - 64))
def test_a_clips_random_numbers_are_its_own(seed):
    def draw(seeds, stream=0):
        return Batch(None, None, None, torch.tensor(seeds)).random(400, stream)

    together = draw([seed, seed + 1])
    assert torch.equal(together[1], draw([seed + 1])[0])
    assert 0 <= together.min() <= together.max() < 1
    assert together.mean() == pytest.approx(0.5, abs=0.06)
    correlation = torch.cat([together, draw([seed], stream=1)]).corrcoef() - torch.eye(3)
    assert correlation.abs().max() < 0.25
