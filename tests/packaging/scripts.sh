# shellcheck source=tests/packaging/prelude.sh
source "$(dirname "$0")/prelude.sh"

# A machine with a GPU, no nvcc and no packages, whose apt-get only says what it was asked.
mkdir bin
mock() {
  printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
  chmod +x "bin/$1"
}
mock nvidia-smi 'echo GPU 0'
# shellcheck disable=SC2016
mock dpkg-query '[ "$4" = cmake ] && echo installed'
mock apt-get "echo \"\$*\" >>'$PWD/asked'"
mock sudo 'exec "$@"'
PATH=$PWD/bin:$PATH
# shellcheck source=scripts/lib.sh
source "$source_dir/scripts/lib.sh"

install_packages cmake
[[ ! -e asked ]]
install_packages cmake catch2 2>said
grep 'installing catch2$' said
grep -- '--no-install-recommends catch2$' asked

# --no-install on a machine that has no compiler, an old CMake and no dpkg, but would install.
rm asked
mkdir bare
ln -s "$PWD"/bin/{apt-get,sudo} "$(command -v bash)" "$(command -v dirname)" bare
mock micromamba "echo \"\$*\" >>'$PWD/asked'"
mock cmake 'echo cmake version 3.20.2'
mv bin/{micromamba,cmake} bare
for script in run test; do
  status=0
  env -u CXX PATH="$PWD/bare" "$source_dir/scripts/$script" --verbose --no-install 2>said || status=$?
  ((status == 3))
  grep -Fx '  GCC 12 (g++)' said
  grep -F 'CMake 3.25 (cmake); this one is 3.20' said
  grep -F 'Ninja' said
  grep -F 'environment.yml' said
  [[ ! -e asked ]]
done
grep 'needed by some tests: git make python3 numpy pytest cloudpickle$' said

# Libraries are seen in a conda environment and along CMAKE_PREFIX_PATH, and nowhere else here.
# shellcheck source=scripts/needs.sh
source "$source_dir/scripts/needs.sh"
system_prefixes=()
mkdir -p 'my [env]'/{lib/cmake/{fmt,Boost-1.91.0},share/cmake/nlohmann_json} module/include
touch module/include/xxhash.h
CONDA_PREFIX='' CMAKE_PREFIX_PATH='' missing_libraries "${build_libraries[@]}" >before
CONDA_PREFIX="$PWD/my [env]" CMAKE_PREFIX_PATH="/absent:$PWD/module" \
  missing_libraries "${build_libraries[@]}" >after
(($(wc -l <before) == ${#build_libraries[@]}))
[[ $(grep -vxFf after before | tr -d '\n') == \
  '  Boost 1.74 (libboost-dev)  nlohmann/json 3.11 (nlohmann-json3-dev)  fmt 9 (libfmt-dev)  xxHash (libxxhash-dev)' ]]

# Both lists name the same libraries.
for package in "${build_packages[@]}"; do
  [[ $package != *-dev ]] || grep -F "($package)" before
done

# shellcheck disable=SC2317
command() { [[ $2 != *nvcc ]] && builtin command "$@"; }
advise_on_cuda 2>said
grep 'a GPU but no nvcc.*CUDA Toolkit' said
