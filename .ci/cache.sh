# shellcheck shell=bash
# What the scripts here keep between runs. It lies outside the clone, and may be deleted at any time.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/shakedown-ci

# use_tools NAME PACKAGE... puts conda-forge's packages first on PATH.
use_tools() {
  local prefix=$cache/tools/$1
  shift
  if [[ $(cat "$prefix/asked-for" 2>&1) != "$*" ]]; then
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
    echo "$*" >"$prefix/asked-for"
  fi
  PATH=$prefix/bin:$PATH
}

# Writes build/lint/compile_commands.json. The real build compiles some files together, and so has
# no command for each.
list_compile_commands() {
  cmake -S . -B build/lint -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DSHAKEDOWN_CCACHE=OFF >/dev/null
  cmake --build build/lint --target shakedown_dependencies shakedown_fatbins >/dev/null
}

# Sets `toolkit`. It is fetched again each week.
get_newest_toolkit() {
  toolkit=$cache/tools/toolkit
  if [[ ! -x $toolkit/bin/tileiras || -z $(find "$toolkit" -maxdepth 0 -ctime -7) ]]; then
    rm -rf "$toolkit"
    tools/get_toolkit.sh "$toolkit"
  fi
}
