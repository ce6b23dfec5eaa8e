# shellcheck source=tests/packaging/prelude.sh
source "$(dirname "$0")/prelude.sh"

need dpkg-shlibdeps
need file
cpack --config "$build_dir/CPackConfig.cmake" -G DEB -B . >/dev/null
dpkg-deb --field twinbench_*.deb Depends | grep 'libstdc++6'
dpkg-deb --extract twinbench_*.deb root
program=$PWD/root/usr/bin/twinbench

# The manual has every command and option that the program has.
manual=$(tr -d '\134' <root/usr/share/man/man1/twinbench.1)
for command in $("$program" --help | sed -n 's/^  \([a-z-]*\) .*/\1/p'); do
  for word in "$command" $("$program" "$command" --help | grep -oE -- '^  --[a-z-]+'); do
    grep -qF -- " $word" <<<"$manual"
  done
done

# shellcheck source=packaging/twinbench.bash
source root/usr/share/bash-completion/completions/twinbench
completes() {
  COMP_WORDS=("$program" "$@")
  COMP_CWORD=$#
  _twinbench "$program" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}
[[ $(completes check-) == check-plugin ]]
[[ $(completes run --dr) == --dry-run ]]
[[ $(completes describe poi) == poisson ]]
