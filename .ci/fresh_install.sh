#!/usr/bin/env bash
# Does what a new user does: installs the wheel with no constraints, away from the checkout,
# and runs the README's commands for one's own videos.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$checkout/.venv/bin/pip" wheel -q --no-deps --no-build-isolation "$checkout"
python3 -m venv venv
# Like most users we have PyTorch already; its newest build is several gigabytes of CUDA.
venv/bin/pip install -q --no-compile "$(grep '^torch==' "$checkout/requirements/constraints.txt")"
venv/bin/pip install -q --no-compile ./*.whl
export PATH=$scratch/venv/bin:$PATH MMVIDPRED_CACHE=$scratch/cache

PYTHONPATH=$checkout/tests python - <<'PYTHON'
from support import wandering, write_video

write_video('my_videos/a.mp4', wandering(120))
write_video('clip.mp4', wandering(20, seed=1))
PYTHON
mmvidpred train msnet_videos --data-root my_videos --work-dir run --max-iters 3
mmvidpred test msnet_videos run --data-root my_videos --work-dir run
mmvidpred predict run/model.safetensors clip.mp4 --horizon 30 --out next.mp4
test -s next.mp4
