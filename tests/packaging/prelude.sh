# Starts each script of this folder in an empty folder of its own.
# shellcheck shell=bash disable=SC2034
set -euxo pipefail
source_dir=$1
build_dir=$2
prefix="$3/moved prefix"
work="$3/$(basename "$0" .sh)"
rm -rf "$work"
mkdir -p "$work"
cd "$work"
unset TWINBENCH_PLUGIN_PATH
export XDG_CACHE_HOME="$work/cache"

need() {
  command -v "$1" >/dev/null || {
    echo "Skipped: $1 is not installed"
    exit 77
  }
}
