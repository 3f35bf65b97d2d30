#!/bin/sh
# Builds .venv-peers. Run it from the checkout's root; pyBKT needs a C++ compiler with OpenMP.
set -e
# The peers need libraries that have no build for Python 3.15.
test -x .venv-peers/bin/python || "${PEERS_PYTHON:-python3.11}" -m venv .venv-peers
install=".venv-peers/bin/python -m pip install --quiet"
$install --requirement benchmarks/peers/requirements.txt
# pyBKT's wheel, and any build of it that cannot see NumPy, is its slow version in pure Python.
$install --no-binary pyBKT --no-build-isolation --no-cache-dir pyBKT==1.4.3
