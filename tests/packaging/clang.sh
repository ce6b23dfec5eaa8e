# shellcheck source=tests/packaging/prelude.sh
source "$(dirname "$0")/prelude.sh"

need clang++-19
"$prefix/bin/twinbench" new-plugin "2 words"
cmake -S "2 words" -B build -DCMAKE_CXX_COMPILER=clang++-19 -DTWINBENCH_CUDA=OFF
cmake --build build
"$prefix/bin/twinbench" check-plugin build
"$prefix/bin/twinbench" run "2 words/experiment.yaml" --plugin-path build --check-only --json run.json
grep -q '"build": "C++: Clang' run.json
grep -q '"compiler": "GNU' run.json

# A starter is one .cu file, which is compiled as C++ where there is no nvcc.
"$prefix/bin/twinbench" new-plugin starter --problem poisson
cmake -S starter -B starter/build -DTWINBENCH_CUDA=OFF
cmake --build starter/build
"$prefix/bin/twinbench" check-plugin starter/build --set samples=1e4
