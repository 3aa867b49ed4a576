#!/usr/bin/env bash
# The recipe of the shipped model: `make model DATA=folder`. The folder holds train/corpus.jsonl.
set -euo pipefail
here="$(dirname "$0")"
labels=("$1/train/corpus.jsonl" "$here/contrast-labels.tsv")

protestwire train "${labels[@]}" --name minilm-base
protestwire train "${labels[@]}" "$here/wire-labels.tsv" --name minilm --from minilm-base \
    --epochs 1 --learning-rate 0.00005 --seed 1
