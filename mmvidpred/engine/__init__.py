"""Staged, multi-optimiser training on mmengine's Runner, shared by every method."""

from mmvidpred.engine import hooks
from mmvidpred.engine.distributed import PassiveWrapper
from mmvidpred.engine.log_processor import StageLogProcessor
from mmvidpred.engine.loop import StagedTrainLoop
from mmvidpred.engine.muon import Muon
from mmvidpred.engine.runner import VideoRunner

__all__ = ['Muon', 'PassiveWrapper', 'StageLogProcessor', 'StagedTrainLoop', 'VideoRunner', 'hooks']
