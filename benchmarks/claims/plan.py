"""The papers' claims, and the runs that test them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

SEEDS = 3
MINUTES = 4
MMNIST_TEST_CLIPS = 1000


class Recipe(NamedTuple):
    """``iterations`` take MINUTES on one Zen 3 core, in float32."""

    config: str
    iterations: int
    ablations: tuple[str, ...] = ()
    additions: tuple[str, ...] = ()


# What each variant of a recipe changes. It trains for as many iterations as the recipe.
CHANGES: dict[str, dict[str, Any]] = {
    'no_content_critic': {'model.content_critic': None},
    'no_motion_critic': {'model.motion_critic': None},
    'no_code_critics': {'model.content_critic': None, 'model.motion_critic': None},
    'plain_skips': {'model.generator.connection': dict(type='PlainSkip')},
    'no_shuffle_critic': {'model.shuffle_critic': None},
    'two_stages': {'train_cfg.order': ['reproduce', 'forecast']},
    'no_code_error': {'train_cfg.stages.finetune.weights': dict(latent=0)},
    'tanh_code': {'model.content_encoder.normalize': False},
    'no_flow_autoencoding': {'model.autoencode_flow': False},
    'two_content_frames': {'model.content_frames': 2},
    'no_background': {'model.generator.background': False},
}
MSNET = ('no_content_critic', 'no_motion_critic', 'no_code_critics', 'plain_skips')
SEENET = ('no_shuffle_critic',)
# On digits, critics of displacement codes stay near chance even after a whole training.
# There the ablations are of the models with free codes.
RECIPES = {
    'kth': {
        'msnet': Recipe(
            'msnet_kth_subset_no_layers', 420, MSNET, ('two_content_frames', 'no_background')
        ),
        'seenet': Recipe('seenet_kth_subset_no_layers', 420, SEENET),
        'drnet': Recipe('drnet_kth_small', 1200),
        'mcnet': Recipe('mcnet_kth_small', 470),
        'convlstm': Recipe('convlstm_kth_small', 330),
        'trajgru': Recipe('trajgru_kth_small', 350),
        'frnn': Recipe('frnn_kth_small', 350),
    },
    'mmnist': {
        'msnet': Recipe(
            'msnet_mmnist_no_layers', 900, (), ('two_stages', 'no_code_error', 'tanh_code')
        ),
        'seenet': Recipe(
            'seenet_mmnist_dis_no_layers', 700, (), ('no_code_error', 'no_flow_autoencoding')
        ),
        'msnet_free': Recipe('msnet_mmnist_free_codes', 1600, MSNET),
        'seenet_free': Recipe('seenet_mmnist_dis_free_codes', 950, SEENET),
        'drnet': Recipe('drnet_mmnist_small', 1850),
        'mcnet': Recipe('mcnet_mmnist_small', 800),
        'convlstm': Recipe('convlstm_mmnist_small', 470),
        'trajgru': Recipe('trajgru_mmnist_small', 650),
        'frnn': Recipe('frnn_mmnist_small', 800),
    },
}
BASELINES = ('drnet', 'mcnet', 'convlstm', 'trajgru', 'frnn')
# In a run this short, the recipe's critics would get some fifty steps.
MORE_CRITIC_STEPS = {
    'train_cfg.updates.critics.every': 2,
    'train_cfg.updates.rehearse.every': 4,
    'train_cfg.stages.reproduce.iters': 500,
    'train_cfg.stages.forecast.iters': 100,
    'train_cfg.stages.finetune.iters': 400,
}


class Job(NamedTuple):
    data: str
    role: str
    seed: int
    config: str
    iterations: int
    options: dict[str, Any]

    @property
    def name(self) -> str:
        return f'{self.data}/{self.role}_{self.seed}'


def jobs() -> Iterator[Job]:
    """Seed by seed, so that a study cut short has whole comparisons.

    Baselines run once, and so does each recipe without one of our additions.
    """
    for seed in range(SEEDS):
        for data, recipes in RECIPES.items():
            for method, (config, iterations, ablations, additions) in recipes.items():
                if seed and method in BASELINES:
                    continue
                shared = MORE_CRITIC_STEPS if (data, method) == ('kth', 'msnet') else {}
                yield Job(data, method, seed, config, iterations, shared)
                for name in ablations if seed else ablations + additions:
                    options = shared | CHANGES[name]
                    yield Job(data, f'{method}_{name}', seed, config, iterations, options)


def _ablated(method: str, variant: str, *measures: str) -> list[tuple[str, str, str]]:
    roles = method, f'{method}_free'
    return [(role, f'{role}_{variant}', measure) for role in roles for measure in measures]


# Claim -> the role that should be better, its rival, and the measure.
CLAIMS = {
    'SEE-Net beats DrNet and MCnet': [
        ('seenet', rival, measure) for rival in ('drnet', 'mcnet') for measure in ('psnr', 'ssim')
    ],
    'Without the shuffle discriminator, SEE-Net is worse at long horizons': _ablated(
        'seenet', 'no_shuffle_critic', 'late psnr', 'late ssim'
    ),
    'MSnet beats its five baselines in PSNR, SSIM and inception score': [
        ('msnet', rival, measure)
        for rival in BASELINES
        for measure in ('psnr', 'ssim', 'inception')
    ],
    'Without either code discriminator, MSnet predicts and disentangles worse': [
        *_ablated('msnet', 'no_content_critic', 'psnr', 'content in motion', 'swap'),
        *_ablated('msnet', 'no_motion_critic', 'psnr', 'motion in content'),
        *_ablated(
            'msnet', 'no_code_critics', 'psnr', 'content in motion', 'motion in content', 'swap'
        ),
    ],
    'Motion-guided connections leave less ghosting than plain skips': _ablated(
        'msnet', 'plain_skips', 'ghost'
    ),
}
LESS_IS_BETTER = ('ghost', 'content in motion', 'motion in content', 'swap')
