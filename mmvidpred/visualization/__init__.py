"""Pictures of predictions."""

from mmvidpred.visualization.visualizer import VideoVisualizer

__all__ = ['VideoVisualizer']
