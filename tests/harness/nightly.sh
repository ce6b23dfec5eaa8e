# scripts/nightly, in a checkout of its own whose build is a stand-in that links the real program.
# shellcheck shell=bash
set -euxo pipefail
source_dir=$1
program=$2
plugin=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
checkout="$work/my checkout"
mkdir -p "$checkout/experiments" "$checkout/build/bin" "$work/bin" "$work/plugin"
cp -r "$source_dir/scripts" "$checkout"
cp "$plugin" "$work/plugin"
cd "$work"
export TWINBENCH_PLUGIN_PATH=$work/plugin
printf 'measure: {rounds: 1, min_time: 1ms}\nstudies: {problem: chain, implementations: plain}\n' \
  >"$checkout/experiments/nightly.yaml"

printf '#!/bin/sh\necho installed\n' >bin/dpkg-query
cat >bin/cmake <<END
#!/bin/sh
[ ! -e "$work/broken" ] || exit 1
while [ -e "$work/hold" ]; do touch "$work/building"; sleep 0.05; done
ln -sf "$program" "$checkout/build/bin/twinbench"
END
chmod +x bin/*
PATH=$work/bin:$PATH

expect() {
  local wanted=$1 code=0
  shift
  "$checkout/scripts/nightly" "$@" 2>said || code=$?
  cat said
  ((code == wanted))
}

expect 3
grep 'Too little history' "$checkout/results/check.md"
expect 0 --allow-new --threshold=5%
grep -q 'id="cases"' "$checkout/results/nightly.html"
# A history leaves out a night that other tests have disturbed, and one point makes no chart.
grep -q busy_cpu "$checkout"/results/runs/*.json || grep 'id="history"' "$checkout/results/nightly.html"

# Only the runs' JSON survives, as on GitHub Actions.
mkdir fresh
cp -r "$checkout/results/runs" fresh
echo '100 0' >plugin/tuning
expect 1 "$checkout/experiments/nightly.yaml" --results fresh --no-build --commit abc
grep 'stopped passing' fresh/check.md
grep '"commit": "abc"' fresh/runs/*.json
[[ -s fresh/nightly.html ]]
rm plugin/tuning

expect 2 absent.yaml
[[ ! -e $checkout/results/check.md ]]
touch broken
expect 3
grep 'the build failed' said
rm broken

# A second night does nothing while the first is held in its build.
touch hold
"$checkout/scripts/nightly" --allow-new &
until [[ -e building ]]; do sleep 0.05; done
expect 3 --allow-new --no-build
grep 'still running' said
rm hold
wait $!
runs=("$checkout"/results/runs/*.json)
((${#runs[@]} == 3))
