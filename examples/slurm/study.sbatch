#!/bin/bash
# A study in 100 shards, and a job that gathers them:
#   shards=$(sbatch --parsable --array=1-100 study.sbatch)
#   sbatch --dependency=afterany:"$shards" study.sbatch
# If that names unfinished shards, such as 7 and 42, submit --array=7,42 and gather again.
#SBATCH --job-name=splitsim
#SBATCH --cpus-per-task=2
#SBATCH --mem=2G
#SBATCH --time=30
#SBATCH --requeue
set -euo pipefail

shards=${SHARDS:-100}
study=(compare "${SCENARIO:-cluster.toml}" --runs "${RUNS:-25000}" --out results)

if [[ -v SLURM_ARRAY_TASK_ID ]]; then
  exec splitsim "${study[@]}" --shard "$SLURM_ARRAY_TASK_ID/$shards" --store shards
fi
exec splitsim gather shards "${study[@]}"
