"""Write a model as ONNX, checked against PyTorch in onnxruntime."""

from argparse import ArgumentParser, Namespace

from mmvidpred.cli.options import add_model_options
from mmvidpred.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument('--out', default='model.onnx', metavar='FILE.onnx')


def run(args: Namespace) -> None:
    if not args.out.lower().endswith('.onnx'):
        raise UserError(f'{args.out}: the name must end in .onnx')

    from mmvidpred.apis.export import export_onnx
    from mmvidpred.apis.loading import init_predictor
    from mmvidpred.io.files import protect_inputs

    protect_inputs([args.out], [args.model, args.config])
    difference = export_onnx(init_predictor(args.model, config=args.config), args.out, args.horizon)
    print(f'{args.out}: written; onnxruntime differs from PyTorch by at most {difference:.1e}')
