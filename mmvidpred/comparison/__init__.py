"""Ranking test runs, with the doubt that a finite number of videos leaves."""

from mmvidpred.comparison.report import compare
from mmvidpred.comparison.resampling import interval, resampled_means
from mmvidpred.comparison.runs import Run, read_runs

__all__ = ['Run', 'compare', 'interval', 'read_runs', 'resampled_means']
