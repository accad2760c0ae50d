#!/usr/bin/env bash
# Usage: get_tool.sh python|promtool FOLDER INSTALLED REQUIREMENTS
# Makes FOLDER/python a Python with the packages in REQUIREMENTS, or FOLDER/promtool a promtool.
# It takes the program INSTALLED if that will do, and otherwise downloads into FOLDER.
# shellcheck disable=SC2329 # the routes are called by name
set -uo pipefail
tool=$1
folder=$2
installed=$3
requirements=$4
log=$folder/$tool.log

works() {
  if [[ $tool == python ]]; then
    "$1" - "$requirements" <<'PYTHON'
import importlib.metadata, re, sys
assert sys.version_info >= (3, 10)
for name in re.findall(r"^[\w-]+", open(sys.argv[1]).read(), re.MULTILINE):
    importlib.metadata.version(name)
PYTHON
  else
    "$1" --version
  fi
}

# A script and not a link, through which a Python would not find its environment.
use() {
  works "$1" && printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$1" >"$folder/$tool" &&
    chmod +x "$folder/$tool"
}

install_packages() {
  "$1" -m pip install --disable-pip-version-check --no-input --retries 1 -r "$requirements" &&
    use "$1"
}

from_installed() {
  use "$installed"
}

from_pip() {
  "$installed" -m venv --clear "$folder/venv" && install_packages "$folder/venv/bin/python"
}

# For a machine whose Python is missing, too old, or without venv.
from_conda() {
  local conda
  conda=$(command -v micromamba || command -v mamba || command -v conda) &&
    "$conda" create --yes --prefix "$folder/conda" --override-channels --channel conda-forge \
      python=3.12 pip && install_packages "$folder/conda/bin/python"
}

# Only unpacked, since installing would start a server. Lists of its own need no root.
from_apt() {
  local work=$folder/apt
  local apt=(apt-get -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache")
  rm -rf "$work" && mkdir -p "$work/lists/partial" "$work/cache" && "${apt[@]}" update &&
    (cd "$work" && { "${apt[@]}" download promtool || "${apt[@]}" download prometheus; }) &&
    dpkg-deb --extract "$work"/*.deb "$work" && mv "$work/usr/bin/promtool" "$folder/promtool.bin" &&
    rm -rf "$work" && use "$folder/promtool.bin"
}

if [[ $tool == python ]]; then
  routes=(installed pip conda)
  remedy="Let pip reach an index, or install $requirements into a Python 3.10 or"
  remedy+=" newer and configure with -DSHAKEDOWN_PYTHON=PATH."
else
  routes=(installed apt)
  remedy="Install Prometheus' promtool, and configure with -DSHAKEDOWN_PROMTOOL=PATH."
fi

mkdir -p "$folder" || exit 1
# What an earlier run got is kept, unless something else is wanted now.
wanted=$(echo "$installed" && cat "$requirements")
if [[ $(cat "$folder/$tool.for" 2>&1) == "$wanted" ]] && works "$folder/$tool" >/dev/null 2>&1; then
  exit 0
fi
: >"$log"
for route in "${routes[@]}"; do
  if "from_$route" >>"$log" 2>&1 </dev/null; then
    echo "$wanted" >"$folder/$tool.for"
    echo "$tool: $route"
    exit 0
  fi
done
tail -n 20 "$log"
echo "The tool $tool could not be got (tried: ${routes[*]})."
echo "$remedy The whole log is $log."
exit 1
