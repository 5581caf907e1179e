"""The entry point that ``mmengine.hub`` expects of every OpenMMLab package."""

from importlib import import_module

from mmengine.registry import init_default_scope as set_default_scope


def register_all_modules(init_default_scope: bool = True) -> None:
    """Fill our registries now, and optionally make ours the default scope."""
    for package in ('models', 'datasets', 'evaluation', 'visualization', 'engine'):
        import_module(f'mmvidpred.{package}')
    if init_default_scope:
        set_default_scope('mmvidpred')
