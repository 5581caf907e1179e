"""Our registries, each a child of mmengine's and filled on first lookup."""

import pkgutil
from importlib.util import find_spec

from mmengine import registry as root
from mmengine.registry import Registry


def _child(parent: Registry, package: str) -> Registry:
    locations = [f'mmvidpred.{package}']
    return Registry(parent.name, parent=parent, scope='mmvidpred', locations=locations)


MODELS = _child(root.MODELS, 'models')
DATASETS = _child(root.DATASETS, 'datasets')
DATA_SAMPLERS = _child(root.DATA_SAMPLERS, 'datasets')
TRANSFORMS = _child(root.TRANSFORMS, 'datasets')
FUNCTIONS = _child(root.FUNCTIONS, 'datasets')
RUNNERS = _child(root.RUNNERS, 'engine')
LOOPS = _child(root.LOOPS, 'engine')
HOOKS = _child(root.HOOKS, 'engine')
OPTIMIZERS = _child(root.OPTIMIZERS, 'engine')
MODEL_WRAPPERS = _child(root.MODEL_WRAPPERS, 'engine')
LOG_PROCESSORS = _child(root.LOG_PROCESSORS, 'engine')
METRICS = _child(root.METRICS, 'evaluation')
VISUALIZERS = _child(root.VISUALIZERS, 'visualization')

# We add nothing to these, but mmengine warns at every start of a scope that lacks them.
OPTIM_WRAPPERS = _child(root.OPTIM_WRAPPERS, 'engine')
OPTIM_WRAPPER_CONSTRUCTORS = _child(root.OPTIM_WRAPPER_CONSTRUCTORS, 'engine')
PARAM_SCHEDULERS = _child(root.PARAM_SCHEDULERS, 'engine')
VISBACKENDS = _child(root.VISBACKENDS, 'visualization')

# mmengine's stock Runner looks for a compiled mmcv with this, which Python 3.14 no longer has.
vars(pkgutil).setdefault('find_loader', find_spec)
