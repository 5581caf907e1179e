#!/usr/bin/env bash
# One process a GPU, or GPUS processes on the CPU. For several nodes, run it on each with
# NNODES, NODE_RANK, MASTER_ADDR and PORT set.
set -euo pipefail
USAGE="usage: $0 CONFIG CHECKPOINT GPUS [OPTION...]"
CONFIG=${1:?$USAGE}
CHECKPOINT=${2:?$USAGE}
GPUS=${3:?$USAGE}

exec "${PYTHON:-python}" -m torch.distributed.run \
    --nnodes="${NNODES:-1}" --node-rank="${NODE_RANK:-0}" --nproc-per-node="$GPUS" \
    --master-addr="${MASTER_ADDR:-127.0.0.1}" --master-port="${PORT:-29500}" \
    "$(dirname "$0")/test.py" "$CONFIG" "$CHECKPOINT" --launcher pytorch "${@:4}"
