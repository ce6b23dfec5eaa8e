# Everything that builds and tests twinbench, for a machine where you are not root.
# See docs/building.md. CUDA is not here: load the cluster's own toolkit.
name: twinbench
channels:
  - conda-forge
  - nodefaults
dependencies:
  # nvcc refuses a GCC that is newer than itself, and every CUDA that we support takes this one.
  - gcc 12.*
  - gxx 12.*
  - conda-gcc-specs
  - binutils
  - cmake >=3.25
  - ninja
  - benchmark >=1.7
  - cereal >=1.3
  - fmt >=9
  - howardhinnant_date >=3
  - libboost-devel >=1.74
  - libsqlite
  - muparser >=2.3
  - nlohmann_json >=3.11
  - utfcpp >=3.2
  - xxhash
  - yaml-cpp >=0.7
  # Peers
  - libcuba
  # Tests
  - catch2
  - git
  - make
  - numpy
  - cloudpickle
  - pytest
