# For --no-install: what the build needs and this machine lacks, found without a package manager.
# Source lib.sh first.
# shellcheck shell=bash disable=SC2154

# A name, Debian's package, and a path that shows it to be there, below a prefix or its lib or share.
# shellcheck disable=SC2034
build_libraries=(
  'Boost 1.74|libboost-dev|cmake/Boost-*'
  'Boost.Filesystem|libboost-filesystem-dev|cmake/boost_filesystem-*'
  'Boost.Program_options|libboost-program-options-dev|cmake/boost_program_options-*'
  'yaml-cpp 0.7|libyaml-cpp-dev|cmake/yaml-cpp'
  'Google Benchmark 1.7|libbenchmark-dev|cmake/benchmark'
  'SQLite|libsqlite3-dev|include/sqlite3.h'
  'nlohmann/json 3.11|nlohmann-json3-dev|cmake/nlohmann_json'
  'fmt 9|libfmt-dev|cmake/fmt'
  'xxHash|libxxhash-dev|include/xxhash.h'
  'utfcpp 3.2|libutfcpp-dev|include/utf8*'
  'cereal 1.3|libcereal-dev|cmake/cereal'
  'muParser 2.3|libmuparser-dev|cmake/muparser'
  'date 3|libhowardhinnant-date-dev|cmake/date'
)
system_prefixes=(/usr/local /usr)

# Sets `install` to yes or no, and `arguments` to all but --no-install.
# shellcheck disable=SC2034
take_install_option() {
  local argument
  install=yes
  arguments=()
  for argument; do
    if [[ $argument == --no-install ]]; then
      install=no
    else
      arguments+=("$argument")
    fi
  done
}

has_library() {
  local prefixes prefix folder
  IFS=: read -ra prefixes <<<"${CONDA_PREFIX:-}:${CMAKE_PREFIX_PATH:-}"
  for prefix in "${prefixes[@]}" "${system_prefixes[@]}"; do
    [[ -n $prefix ]] || continue
    for folder in "$prefix"{,/lib,/lib64,/share} "$prefix"/lib/*-linux-*; do
      if (cd "$folder" 2>/dev/null && compgen -G "$1" >/dev/null); then
        return 0
      fi
    done
  done
  return 1
}

# A line for each of the given libraries that is missing.
missing_libraries() {
  local library name package path
  for library; do
    IFS='|' read -r name package path <<<"$library"
    has_library "$path" || echo "  $name ($package)"
  done
}

# A line for each tool that is missing or too old.
missing_tools() {
  local compiler version
  read -ra compiler <<<"${CXX:-c++}"
  if ! command -v "${compiler[0]}" >/dev/null; then
    echo "  GCC 12 (g++)"
  elif version=$("${compiler[@]}" -dumpversion) && ((${version%%.*} < 12)); then
    echo "  GCC 12 (g++); ${compiler[0]} is $version"
  fi
  if ! [[ $(cmake --version 2>/dev/null) =~ ([0-9]+)\.([0-9]+) ]]; then
    echo "  CMake 3.25 (cmake)"
  elif ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] < 325)); then
    echo "  CMake 3.25 (cmake); this one is ${BASH_REMATCH[0]}"
  fi
  command -v ninja >/dev/null || command -v ninja-build >/dev/null || echo "  Ninja (ninja-build)"
}

# In a folder of its own, since a failure in build/ would tie that to the present compiler.
can_configure() {
  local folder status=0
  folder=$(mktemp -d)
  configure default -B "$folder" -DTWINBENCH_CUDA=OFF "$@" 2>/dev/null || status=$?
  rm -rf "$folder"
  return "$status"
}

# require_present OPTION LIBRARY...: exits with 3, and lists all that is missing, unless CMake with
# OPTION can do its job. It may find a library in more places than these functions look.
require_present() {
  local tools libraries
  tools=$(missing_tools)
  libraries=$(missing_libraries "${@:2}")
  if [[ -z $tools ]] && { [[ -z $libraries ]] || can_configure "$1"; }; then
    return
  fi
  say "nothing was installed. These are missing (later versions will do; Debian's names follow):"
  printf '%s\n' ${tools:+"$tools"} ${libraries:+"$libraries"} >&2
  say "without root, a conda environment provides them all:"
  printf '  conda env create --file %q && conda activate twinbench\n' "$root/environment.yml" >&2
  exit 3
}

# Names the programs that some tests use, if any is missing.
advise_on_test_tools() {
  local name missing=()
  for name in git make python3; do
    command -v "$name" >/dev/null || missing+=("$name")
  done
  for name in numpy pytest cloudpickle; do
    python3 -c "import $name" 2>/dev/null || missing+=("$name")
  done
  ((${#missing[@]} == 0)) || say "missing, and needed by some tests: ${missing[*]}"
}
