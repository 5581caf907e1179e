"""The papers' claims, and the runs that test them."""

from typing import NamedTuple

SEEDS = 3
MMNIST_TEST_CLIPS = 1000
# Data set -> role -> config, and the iterations of ten core-minutes on Zen 4.
RECIPES = {
    'kth': {
        'msnet': ('msnet_kth_subset', 1400),
        'seenet': ('seenet_kth_subset', 1250),
        'drnet': ('drnet_kth_small', 4800),
        'mcnet': ('mcnet_kth_small', 2100),
        'convlstm': ('convlstm_kth_small', 1700),
    },
    'mmnist': {
        'msnet': ('msnet_mmnist', 7600),
        'seenet': ('seenet_mmnist_dis', 4500),
        'drnet': ('drnet_mmnist_small', 8500),
        'mcnet': ('mcnet_mmnist_small', 3800),
        'convlstm': ('convlstm_mmnist_small', 2700),
    },
}
# An ablation's config is its method's, with this ending. It trains for as many iterations.
ABLATIONS = {
    'msnet': ('_no_content_critic', '_no_motion_critic', '_plain_skips'),
    'seenet': ('_no_shuffle_critic',),
}


class Job(NamedTuple):
    data: str
    role: str
    seed: int
    config: str
    iterations: int


def jobs() -> list[Job]:
    """Seed by seed, so that a study cut short has whole comparisons. Baselines run once."""
    return [
        Job(data, method + ending, seed, config + ending, iterations)
        for seed in range(SEEDS)
        for data, recipes in RECIPES.items()
        for method, (config, iterations) in recipes.items()
        for ending in ('', *ABLATIONS.get(method, ()))
        if seed == 0 or method in ABLATIONS
    ]


# Claim -> the role that should be better, its rival, and the measure.
CLAIMS = {
    'SEE-Net beats DrNet and MCnet': [
        ('seenet', rival, measure) for rival in ('drnet', 'mcnet') for measure in ('psnr', 'ssim')
    ],
    'Without the shuffle discriminator, SEE-Net is worse at long horizons': [
        ('seenet', 'seenet_no_shuffle_critic', measure) for measure in ('late psnr', 'late ssim')
    ],
    'MSnet beats DrNet, MCnet and ConvLSTM in PSNR, SSIM and inception score': [
        ('msnet', rival, measure)
        for rival in ('drnet', 'mcnet', 'convlstm')
        for measure in ('psnr', 'ssim', 'inception')
    ],
    'Without either code discriminator, MSnet predicts and disentangles worse': [
        ('msnet', 'msnet_no_content_critic', 'psnr'),
        ('msnet', 'msnet_no_content_critic', 'content in motion'),
        ('msnet', 'msnet_no_motion_critic', 'psnr'),
        ('msnet', 'msnet_no_motion_critic', 'motion in content'),
    ],
    'Motion-guided connections leave less ghosting than plain skips': [
        ('msnet', 'msnet_plain_skips', 'ghost')
    ],
}
LESS_IS_BETTER = ('ghost', 'content in motion', 'motion in content')
