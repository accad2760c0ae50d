#!/usr/bin/env bash
# Usage: run.sh TOOLS INSTALLED_PYTHON ARGUMENT...
# Gets the book's Python into the folder TOOLS, unless it is there, and runs the book's command.
set -euo pipefail
here=$(dirname "$(realpath "$0")")

bash "$here/../../cmake/get_tool.sh" python "$1" "$2" "$here/requirements.txt"
PYTHONPATH=$here/.. exec "$1/python" -B -m book "${@:3}"
