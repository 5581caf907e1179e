#!/usr/bin/env bash
# Does what a new user does: installs the wheel with no constraints, away from the checkout,
# and runs the README's commands for one's own videos.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$checkout/.venv/bin/pip" wheel -q --no-deps --no-build-isolation "$checkout"
"$checkout/.venv/bin/python" -m venv venv
# Like most users we have PyTorch already, which saves fetching gigabytes of CUDA a second time.
ln -s "$checkout"/.venv/lib/python3*/site-packages/{torch,functorch,triton,nvidia,cuda}* \
    venv/lib/python3*/site-packages/
venv/bin/pip install -q --no-compile ./*.whl
export OMP_NUM_THREADS=1 PATH=$scratch/venv/bin:$PATH MMVIDPRED_CACHE=$scratch/cache

PYTHONPATH=$checkout/tests python - <<'PYTHON'
from support import wandering, write_video

write_video('my_videos/a.mp4', wandering(120))
write_video('clip.mp4', wandering(20, seed=1))
PYTHON
mmvidpred predict anyvideo clip.mp4 --horizon 5 --out any.mp4
mmvidpred watch anyvideo clip.mp4 --out frames.csv --video marked.mp4
mmvidpred train msnet_videos --data-root my_videos --work-dir run --max-iters 3
mmvidpred test msnet_videos run --data-root my_videos --work-dir run
mmvidpred predict run/model.safetensors clip.mp4 --horizon 30 --out next.mp4
test -s any.mp4 -a -s marked.mp4 -a -s next.mp4
