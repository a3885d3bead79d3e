#!/usr/bin/env bash
# Lint, type-check and test. Arguments go to pytest: scripts/test.sh tests/paper -k theorem
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

prepare dev
if [[ -n ${ETCIC_DATA:-} && $ETCIC_DATA != [/~]* ]]; then
    export ETCIC_DATA=$PWD/$ETCIC_DATA
fi
cd "$root"
python -m ruff check
python -m ruff format --check
python -m mypy
# The test workers already fill the cores.
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
# Each starts on its own stretch of files, so that few fixtures or Numba functions are built twice.
exec python -m pytest -n auto --maxprocesses 4 --dist worksteal "$@"
