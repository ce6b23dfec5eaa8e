# Shared by the scripts in this folder: installing packages, and building.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Without this, ccache keeps no file that uses precompiled headers, as most of the harness does.
export CCACHE_SLOPPINESS=pch_defines,time_macros

# shellcheck disable=SC2034
build_packages=(
  g++ cmake ninja-build libboost-dev libboost-filesystem-dev libboost-program-options-dev
  libyaml-cpp-dev libbenchmark-dev libsqlite3-dev nlohmann-json3-dev libfmt-dev libxxhash-dev
  libutfcpp-dev libhowardhinnant-date-dev libcereal-dev libmuparser-dev
)

say() {
  echo "twinbench: $*" >&2
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "this system has no apt; install its equivalents of: $*"
    return
  fi
  local package missing=() elevate=()
  for package in "$@"; do
    if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "packages are missing, and there is no sudo. As root: apt-get install ${missing[*]}"
      say "if a conda environment or modules provide them, add --no-install"
      exit 3
    fi
    elevate=(sudo)
  fi
  say "installing ${missing[*]}"
  "${elevate[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the lists as they are"
  "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs all that the program and its peers are built with, and the named packages too. Every
# script installs the same, so that none makes another build again.
install_for_build() {
  install_packages "${build_packages[@]}" ccache libcubature-dev libpagmo-dev "$@"
  # No distribution has Cuba. Without it the peer `cuhre` is skipped.
  if command -v micromamba >/dev/null && [[ ! -e $root/build/cuba/include/cuba.h ]]; then
    micromamba create --yes --quiet --no-deps --prefix "$root/build/cuba" \
      --channel conda-forge libcuba >&2 || say "libcuba could not be installed"
  fi
}

# install_python_tools NAME: makes build/NAME an environment with scripts/NAME-requirements.txt.
install_python_tools() {
  local wanted=$root/scripts/$1-requirements.txt folder=$root/build/$1
  if ! cmp -s "$wanted" "$folder/requirements.txt"; then
    say "installing $(paste -sd ' ' "$wanted") into build/$1"
    install_packages python3-venv
    /usr/bin/python3 -m venv --clear "$folder"
    "$folder/bin/pip" install --quiet --requirement "$wanted"
    cp "$wanted" "$folder/requirements.txt"
  fi
}

# install_from_conda PROGRAM: for one that Debian lacks. Without it or micromamba, its tests are skipped.
install_from_conda() {
  if ! command -v "$1" >/dev/null && command -v micromamba >/dev/null &&
    [[ ! -e $root/build/$1/bin/$1 ]]; then
    micromamba create --yes --quiet --prefix "$root/build/$1" --channel conda-forge "$1" >&2
  fi
}

advise_on_cuda() {
  local nvcc
  for nvcc in nvcc "${CUDACXX:-}" "${CUDA_HOME:-}/bin/nvcc" /usr/local/cuda/bin/nvcc; do
    if command -v "$nvcc" >/dev/null; then
      return
    fi
  done
  if nvidia-smi -L >/dev/null 2>&1; then
    say "this machine has a GPU but no nvcc, so only the CPU side is built. Install CUDA Toolkit 12" \
      "or later from https://developer.nvidia.com/cuda-downloads (on Ubuntu 24.04:" \
      "sudo apt-get install nvidia-cuda-toolkit), and run this again."
  fi
}

# configure PRESET [OPTION...]: shows CMake's output only if it warns or fails.
configure() {
  cmake -S "$root" --preset "$@" --log-level=WARNING >/dev/null
}

# build TARGET...: in this mode, ccache does not preprocess each file that it has not seen.
build() {
  CCACHE_DEPEND=1 cmake --build "$root/build" --target "$@" \
    --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}
