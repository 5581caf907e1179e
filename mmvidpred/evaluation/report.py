"""Scores as text."""

from collections.abc import Mapping
from typing import Any

from mmvidpred.errors import counted


def format_scores(rows: Mapping[str, Mapping[str, Any]]) -> str:
    """A table with one labelled row of scores for each entry."""
    width, lpips = max(map(len, rows)), all('lpips' in row for row in rows.values())
    lines = [f'{"":{width}}  PSNR (dB)    SSIM  MSE (frame sum)  MAE (frame sum)']
    lines[0] += '   LPIPS' * lpips
    for label, row in rows.items():
        cells = '{psnr:9.3f}  {ssim:6.4f}  {mse:15.2f}  {mae:15.2f}'.format_map(row)
        lines.append(f'{label:{width}}  {cells}' + (f'  {row["lpips"]:6.4f}' if lpips else ''))
    return '\n'.join(lines)


def describe_protocol(report: Mapping[str, Any]) -> list[str]:
    """Lines that say which clips a test scored."""
    protocol, lines = report['protocol'], []
    if 'data' in protocol:
        height, width = protocol['size']
        videos = f' of {counted(len(protocol["videos"]), "video")}' if 'videos' in protocol else ''
        lines.append(
            f'{protocol["data"]}, {protocol["split"]}: {report["clips"]} clips{videos} '
            f'({protocol["rule"]}), {protocol["context"]}→{protocol["horizon"]} frames '
            f'at {width}×{height}, {protocol["ssim"]} SSIM'
        )
    lines += protocol.get('notes', [])
    if not protocol.get('complete', True):
        problems = len(protocol.get('problems', ()))
        cause = f'{problems} videos are left out or cut short' if problems else 'not all its clips'
        lines.append(f'INCOMPLETE test set ({cause}): not comparable with scores on all of it')
    return lines


def format_report(report: Mapping[str, Any]) -> str:
    """The table of a test, under its protocol."""
    lines = describe_protocol(report)
    if training := report.get('training'):
        lines.append(f'Trained for {training["iterations"]} iterations on {training["data"]}')
    lines.append(format_scores({report.get('model', 'model'): report, **report['baselines']}))
    return '\n'.join(lines)


def format_rows(rows: Mapping[str, Mapping[str, Any]]) -> str:
    """A table of any numbers, with the first row's keys as headings."""
    if not rows:
        return '(these clips have nothing to score)'
    width, headings = max(map(len, rows)), list(next(iter(rows.values())))
    lines = [f'{"":{width}}' + ''.join(f'  {heading:>15}' for heading in headings)]
    for label, row in rows.items():
        lines.append(f'{label:{width}}' + ''.join(f'  {row[key]:15.3g}' for key in headings))
    return '\n'.join(lines)
