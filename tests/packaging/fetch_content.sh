# shellcheck source=tests/packaging/prelude.sh
source "$(dirname "$0")/prelude.sh"

need git
mkdir upstream
for part in CMakeLists.txt LICENSE README.md cmake docs examples plugins problems sdk; do
  cp -r "$source_dir/$part" upstream
done
git -C upstream init -q -b main
git -C upstream add .
git -C upstream -c user.name=test -c user.email=test@example.org commit -qm snapshot

cmake -S "$source_dir/examples/library" -B build -G Ninja "-DTWINBENCH_URL=file://$PWD/upstream"
cmake --build build
build/draws | grep 'mean 30\.0'
