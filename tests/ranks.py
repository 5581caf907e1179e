"""Run under torchrun: trains and tests each config in one process group.

It fails if the ranks' weights ever differ.
"""

import sys

import torch
from mmengine.dist import all_gather
from support import hook

from mmvidpred.config import load_config
from mmvidpred.engine import VideoRunner
from mmvidpred.engine.distributed import process_group


def assert_identical(tensors):
    first, *others = all_gather(
        torch.cat([tensor.detach().flatten().double() for tensor in tensors])
    )
    assert all(torch.equal(first, other) for other in others)


with process_group('pytorch', {}, torch.device('cpu')):
    for path in sys.argv[1:]:
        runner = VideoRunner.from_cfg(load_config(path, {'launcher': 'pytorch'}))
        compare = hook(
            after_train_iter=lambda runner, **_: assert_identical(runner.model.parameters()),
            after_stage=lambda runner, stage: assert_identical(runner.model.state_dict().values()),
        )
        runner.register_hook(compare, 'LOWEST')
        runner.train()
