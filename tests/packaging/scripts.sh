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

# shellcheck disable=SC2317
command() { [[ $2 != *nvcc ]] && builtin command "$@"; }
advise_on_cuda 2>said
grep 'a GPU but no nvcc.*CUDA Toolkit' said
