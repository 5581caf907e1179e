"""The options that several commands share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mmengine.config import Config, DictAction

from mmvidpred.config import load_config


def add_config_options(parser: ArgumentParser, work_dir: bool = True) -> None:
    parser.add_argument('config', help='a config file, or a shipped name such as msnet_kth')
    parser.add_argument(
        '--data-root', metavar='DIR', help='the data folder, or file, of every split'
    )
    if work_dir:
        parser.add_argument('--work-dir', metavar='DIR', help='default: work_dirs/CONFIG')
    parser.add_argument(
        '--cfg-options',
        nargs='+',
        action=DictAction,
        metavar='KEY=VALUE',
        help='override settings, such as train_dataloader.batch_size=4',
    )


def add_model_options(parser: ArgumentParser, horizon: bool = True) -> None:
    add = parser.add_argument
    add('model', help="a weight file, a checkpoint or a shipped model's name")
    if horizon:
        add('--horizon', type=int, metavar='N', help='frames to predict; default: as in training')
    add('--config', help='needed only for a model with parts from another project')


def add_lpips_option(parser: ArgumentParser) -> None:
    about = 'also score LPIPS, with the weights in DIR; without DIR they are downloaded (553 MB)'
    parser.add_argument('--lpips', nargs='?', const=True, default=False, metavar='DIR', help=about)


def add_device_option(parser: ArgumentParser) -> None:
    parser.add_argument('--device', help='such as cpu or cuda:1; default: CUDA if there is a GPU')


def add_launch_options(parser: ArgumentParser) -> None:
    add_device_option(parser)
    parser.add_argument('--launcher', choices=('none', 'pytorch', 'slurm', 'mpi'), default='none')
    parser.add_argument('--local-rank', '--local_rank', type=int, help='set by some launchers')


def config_from(args: Namespace) -> Config:
    cfg = load_config(args.config, args.cfg_options, args.data_root)
    default = cfg.get('work_dir') or str(Path('work_dirs') / Path(args.config).stem)
    cfg.work_dir = args.work_dir or default
    cfg.launcher = getattr(args, 'launcher', 'none')
    if args.device:
        cfg.device = args.device
    return cfg
