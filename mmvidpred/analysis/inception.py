"""The inception score: do predicted clips show clear and varied actions?"""

from collections import defaultdict

import torch
from torch import Tensor

from mmvidpred.analysis.codes import Clips
from mmvidpred.errors import UserError
from mmvidpred.models import ActionClassifier, BasePredictor


def score_of(probabilities: Tensor) -> float:
    """``exp(mean KL(p(y | clip) ‖ p(y)))`` of ``N classes``; from 1 to the number of classes."""
    overall = probabilities.mean(dim=0)
    divergence = probabilities.xlogy(probabilities) - probabilities.xlogy(overall)
    return float(divergence.sum(dim=1).mean().exp())


@torch.no_grad()
def class_probabilities(
    model: BasePredictor, classifier: ActionClassifier, clips: Clips
) -> dict[str, Tensor]:
    """``clips classes`` for each window that fits the classifier: real, predicted and copied."""
    if not isinstance(classifier, ActionClassifier):
        raise UserError('the classifier must be one trained from an action_kth config')
    clip, horizon = classifier.clip, clips.future.shape[1]
    fits = clips.future.shape[2:] == (clip.channels, *clip.size) and horizon >= clip.context
    if not fits or classifier.label not in clips.labels:
        raise UserError(
            f'the classifier needs {clip.context} future frames like its own, by {classifier.label}'
        )
    found = defaultdict(list)
    for context, future in clips.batches(model):
        futures = dict(
            real=future,
            predicted=model.rollout(context, horizon),
            copy_last=context[:, -1:].expand_as(future),
        )
        for name, frames in futures.items():
            for first in range(0, horizon - clip.context + 1, clip.context):
                logits = classifier.infer(frames[:, first : first + clip.context])
                found[f'{name}, frames {first + 1}–{first + clip.context}'].append(
                    logits.softmax(1).cpu()
                )
    return {name: torch.cat(parts) for name, parts in found.items()}


def inception_score(model: BasePredictor, classifier: ActionClassifier, clips: Clips) -> dict:
    """The score of each window of the future, and the classifier's accuracy on it."""
    report = {}
    for name, probabilities in class_probabilities(model, classifier, clips).items():
        labels = torch.from_numpy(clips.labels[classifier.label])
        accuracy = float((probabilities.argmax(dim=1) == labels).float().mean())
        report[name] = dict(inception_score=score_of(probabilities), accuracy=accuracy)
    return report
