"""Scores as text."""

from collections.abc import Mapping
from math import nan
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


def field_heading(score: str) -> str:
    return score.upper() if score.isalpha() else f'CSI ≥ {score.removeprefix("csi_")}'


def _format_fields(rows: Mapping[str, Mapping[str, Any]]) -> str:
    """For each channel, a row of each entry; a score with nothing to count is nan."""
    first = next(iter(rows.values()))
    channels = range(len(first['rmse']))
    table = {
        f'channel {channel}, ' * (len(channels) > 1) + label: {
            field_heading(score): nan if row[score][channel] is None else row[score][channel]
            for score in first['per_frame']
        }
        for channel in channels
        for label, row in rows.items()
    }
    return format_rows(table, digits=4)


def describe_protocol(report: Mapping[str, Any]) -> list[str]:
    """Lines that say which clips a test scored."""
    protocol, lines = report['protocol'], []
    if 'data' in protocol:
        height, width = protocol['size']
        videos = f' of {counted(len(protocol["videos"]), "video")}' if 'videos' in protocol else ''
        lines.append(
            f'{protocol["data"]}, {protocol["split"]}: {report["clips"]} clips{videos} '
            f'({protocol["rule"]}), {protocol["context"]}→{protocol["horizon"]} frames '
            f'at {width}×{height}' + (f', {protocol["ssim"]} SSIM' if 'ssim' in protocol else '')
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
    rows = {report.get('model', 'model'): report, **report['baselines']}
    lines.append(_format_fields(rows) if 'rmse' in report else format_scores(rows))
    return '\n'.join(lines)


def format_rows(rows: Mapping[str, Mapping[str, Any]], digits: int = 3) -> str:
    """A table of any numbers, with the first row's keys as headings."""
    if not rows:
        return '(these clips have nothing to score)'
    width, headings = max(map(len, rows)), list(next(iter(rows.values())))
    lines = [f'{"":{width}}' + ''.join(f'  {heading:>15}' for heading in headings)]
    for label, row in rows.items():
        lines.append(f'{label:{width}}' + ''.join(f'  {row[key]:15.{digits}g}' for key in headings))
    return '\n'.join(lines)
