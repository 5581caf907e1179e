"""Show what a model's content and motion codes hold."""

from argparse import ArgumentParser, Namespace
from functools import cache
from pathlib import Path
from typing import Any

from mmvidpred.cli.options import add_config_options, config_from
from mmvidpred.config import guard_test_set
from mmvidpred.errors import UserError, require_extra
from mmvidpred.zoo import locate_weights

ANALYSES = ('reproduction', 'retrieval', 'tsne', 'swaps', 'probes', 'ghosts', 'inception')


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add('analysis', choices=(*ANALYSES, 'all'))
    add_config_options(parser)
    add('weights', help='model.safetensors or a checkpoint')
    add('--splits', nargs='+', default=['test'], metavar='SPLIT', help='default: test')
    add('--max-clips', type=int, default=512, metavar='N', help='default: 512, evenly spread')
    add('--classifier', metavar='WEIGHTS', help='for inception; train action_kth to get one')
    add('--out', metavar='DIR', help='default: WORK_DIR/analysis')
    add('--device', default='cpu')


def run(args: Namespace) -> None:
    cfg = config_from(args)
    if args.analysis == 'inception' and not args.classifier:
        raise UserError('inception needs --classifier; `mmvidpred train action_kth` makes one')
    if args.analysis == 'all':  # now, not halfway through
        require_extra('analysis', 'sklearn')
    possible = [name for name in ANALYSES if name != 'inception' or args.classifier]
    out = Path(args.out or Path(cfg.work_dir) / 'analysis')

    from mmvidpred import analysis
    from mmvidpred.apis.loading import init_model, init_predictor, require_video
    from mmvidpred.evaluation.report import format_rows, format_scores
    from mmvidpred.io.files import write_json

    model: Any = init_predictor(args.weights, args.device, cfg)
    require_video(model)
    guard_test_set(cfg, locate_weights(args.weights))
    clips = cache(lambda: analysis.load_clips(cfg, args.splits, args.max_clips))

    @cache
    def codes() -> analysis.Codes:
        if 'digit' not in clips().labels:
            return analysis.encode(model, clips())
        single = analysis.load_clips(cfg, args.splits, args.max_clips, one_digit=True)
        return analysis.encode(model, single)

    experiments = dict(
        reproduction=lambda: (clips(), analysis.reproduction(model, clips(), out)),
        retrieval=lambda: (codes().clips, analysis.retrieval(codes(), out)),
        tsne=lambda: (codes().clips, analysis.tsne(codes(), out)),
        swaps=lambda: (clips(), analysis.swaps(model, clips(), out)),
        probes=lambda: (codes().clips, analysis.probes(model, codes())),
        ghosts=lambda: (clips(), analysis.ghosts(model, clips())),
        inception=lambda: (
            clips(),
            analysis.inception_score(model, init_model(args.classifier, args.device), clips()),
        ),
    )
    for name in possible if args.analysis == 'all' else [args.analysis]:
        used, results = experiments[name]()
        write_json(out / f'{name}.json', dict(results=results, clips=len(used), data=used.protocol))
        table = format_scores(results) if name == 'reproduction' else format_rows(results)
        data = f'{used.protocol[0]["data"]}, {" + ".join(args.splits)}'
        print(f'\n{name}: {len(used)} clips of {data}\n{table}')
    print(f'\nPictures and JSON are in {out}')
