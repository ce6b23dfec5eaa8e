# shellcheck source=tests/packaging/prelude.sh
source "$(dirname "$0")/prelude.sh"

cpack --config "$build_dir/CPackConfig.cmake" -G TGZ -B . >/dev/null
rm -rf "$prefix"
mkdir "$prefix"
tar -xzf twinbench-*.tar.gz --strip-components=1 -C "$prefix"

if grep -rlF "$source_dir" "$prefix/lib/cmake" "$prefix/share/twinbench"; then
  exit 1
fi
"$prefix/bin/twinbench" run "$prefix/share/twinbench/experiments/quick.yaml" --json run.json
grep -qF '"path": "lib/twinbench/plugins/poisson.so"' run.json
grep -A5 '"name": "poisson",' run.json | grep '"build": "C++: .*-ffp-contract=off'
for spec in "$prefix"/share/twinbench/experiments/*.yaml; do
  "$prefix/bin/twinbench" run "$spec" --dry-run >/dev/null
done
