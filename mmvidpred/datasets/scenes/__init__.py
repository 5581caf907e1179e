"""Generated scenes that move, and are filmed, much as ordinary footage is."""

from mmvidpred.datasets.scenes.dataset import GeneratedScenes, generate_scene

__all__ = ['GeneratedScenes', 'generate_scene']
