#!/usr/bin/env bash
# The recipe of the shipped model: `make model DATA=folder`. The folder holds train/ and news/.
set -euo pipefail
here="$(dirname "$0")"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
labels=("$1/train/corpus.jsonl" "$here/contrast-labels.tsv")

protestwire train "${labels[@]}" --name minilm-base
labels+=("$here/wire-labels.tsv")
protestwire train "${labels[@]}" --name minilm-whole --from minilm-base \
    --epochs 1 --learning-rate 0.00005 --seed 1

python "$here/assemble-coder-data.py" "$1" >"$scratch/public.jsonl"
python "$here/label-coded-sentences.py" minilm-whole "$scratch/public.jsonl" "$here"/coded/*.jsonl \
    >"$scratch/soft.jsonl"
protestwire train "${labels[@]}" "$scratch/soft.jsonl" --name minilm --from minilm-whole \
    --layers 4 --neurons 512 --epochs 2 --learning-rate 0.0001
