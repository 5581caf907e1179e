"""Train a model through all its stages."""

from argparse import ArgumentParser, Namespace

from mmvidpred.cli.options import add_config_options, add_launch_options, config_from
from mmvidpred.config import load_config
from mmvidpred.errors import UserError, check_names


def add_arguments(parser: ArgumentParser) -> None:
    add_config_options(parser)
    add = parser.add_argument
    add('--max-iters', type=int, metavar='N', help='scale all stages in proportion, to N in all')
    add(
        '--resume',
        nargs='?',
        const=True,
        metavar='CHECKPOINT',
        help="continue from a checkpoint; by default the work folder's latest",
    )
    add(
        '--load-from',
        metavar='WEIGHTS',
        help='start from a weight file, a work folder or a shipped model',
    )
    add('--from-stage', metavar='STAGE', help='with --load-from: skip the stages before this')
    add('--amp', action='store_true', help='use 16 bits even where that is not the default')
    add('--no-validate', action='store_true')
    add('--auto-scale-lr', action='store_true', help='scale learning rates with the batch size')
    add_launch_options(parser)


def run(args: Namespace) -> None:
    cfg = config_from(args)
    if not cfg.get('train_cfg'):
        raise UserError(f'{args.config}: has nothing to train')
    if args.max_iters is not None:
        cfg.train_cfg.max_iters = args.max_iters
    if args.amp:
        cfg.train_cfg.precision = 'mixed'
    if args.no_validate:
        cfg.val_cfg = cfg.val_dataloader = cfg.val_evaluator = None
    if args.auto_scale_lr:
        as_written = load_config(args.config)
        batch = as_written.train_dataloader.batch_size * as_written.train_cfg.get(
            'micro_batches', 1
        )
        cfg.auto_scale_lr = {
            'base_batch_size': batch,
            **cfg.get('auto_scale_lr', {}),
            'enable': True,
        }
    cfg.load_from = args.load_from or cfg.get('load_from')
    if args.from_stage:
        order = cfg.train_cfg.order
        check_names('stage', [args.from_stage], order)
        cfg.train_cfg.order = order[order.index(args.from_stage) :]
        if not cfg.load_from and not args.resume:
            raise UserError('--from-stage needs the weights of the earlier stages: --load-from')

    from mmvidpred.apis.running import train

    train(cfg, resume=args.resume or False)
