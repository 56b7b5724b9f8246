#!/bin/sh
# Usage: venv.sh server|dev [PYTHON]. Makes .venv with a suitable Python, unless it has one already.
# The server runs on any supported Python. The tests need the one in .python-version, which is preferred for both.
set -eu
pinned=$(cat .python-version)
oldest=$(sed -n 's/^requires-python = ">=\(.*\)"/\1/p' pyproject.toml)
if [ "$1" = dev ]; then test="== $pinned" wanted="Python $pinned"; else test=">= $oldest" wanted="Python $oldest or later"; fi

# Usage: is PYTHON ">= 3.14"
is() { "$1" -c "import sys; sys.exit(not sys.version_info[:2] ${2% *} ($(echo "${2#* }" | tr . ,)))" 2>/dev/null; }

# Every Python on the PATH, and those that uv and pyenv keep.
pythons() {
  IFS=:
  for folder in $PATH "${XDG_DATA_HOME:-$HOME/.local/share}"/uv/python/*/bin "${PYENV_ROOT:-$HOME/.pyenv}"/versions/*/bin; do
    printf '%s\n' "$folder"/python3.[1-9][0-9] "$folder/python3" "$folder/python"
  done
}

first() { pythons | while read -r python; do if is "$python" "$1"; then echo "$python"; break; fi; done; }

if [ $# = 1 ] && is .venv/bin/python "$test" && [ -x .venv/bin/pip ]; then exit; fi
python=${2:-$(first "== $pinned")}
python=${python:-$(first "$test")}
if ! is "$python" "$test"; then
  cat >&2 <<END
This needs $wanted, but ${2:-python3} is $("${2:-python3}" --version 2>/dev/null || echo missing).
Get it with \`uv python install $pinned\`, \`brew install python@$pinned\` or from https://www.python.org/downloads/.
Then run make again. If make does not find it, add PYTHON=/path/to/python.
END
  exit 1
fi

# The Python behind any active environment, which may be the .venv that is about to be cleared.
python=$("$python" -c 'import sys; print(sys._base_executable)')
sh "$(dirname "$0")/need.sh" venv "$python"
"$python" -m venv --clear .venv
