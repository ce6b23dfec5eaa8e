# shellcheck source=tests/packaging/prelude.sh
source "$(dirname "$0")/prelude.sh"

# Runs the `sh` blocks of the tutorials in order, and saves each block that starts with a comment
# naming a file as that file.
python=python3
$python -c 'import numpy' 2>/dev/null || python=/usr/bin/python3
PATH="$prefix/bin:$(dirname "$(command -v $python)"):$PATH"
for page in plugins python; do
  awk '
    /^```sh$/ { target = "steps.sh"; next }
    /^```(python|yaml)$/ {
      getline
      if ($1 == "#") { target = $2; system("mkdir -p $(dirname " target ")") }
      next
    }
    /^```/ { target = ""; next }
    target { print > target }
  ' "$prefix/share/doc/twinbench/docs/$page.md"
  bash -euxo pipefail steps.sh
done

# The generated problem is short, and a mistake in it is found.
(($(cat average/{plugin.cpp,kernel.cu,CMakeLists.txt} | wc -l) < 100))
sed -i 's|(sum / window)|(sum / (window + 1))|' average/plugin.cpp
cmake --build average/build
if twinbench check-plugin average/build >audit.txt; then
  exit 1
fi
grep 'wrong .*average/cpu.*reference' audit.txt
if twinbench new-plugin average; then
  exit 1
fi
