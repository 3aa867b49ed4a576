#!/usr/bin/env bash
# The recipe of the shipped coder: `make coder DATA=folder`. The folder holds train/ and news/.
set -euo pipefail
here="$(dirname "$0")"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT

python "$here/assemble-coder-data.py" "$1" >"$scratch/public.jsonl"
protestwire train-coder "$scratch/public.jsonl" "$here"/coded/*.jsonl --name coder --epochs 8 \
    --precision "${PRECISION:-float32}"
