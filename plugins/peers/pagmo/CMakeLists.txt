# pagmo is under the GPL or LGPL. The peer is built where it is found, but never installed: packages
# get a stand-in that says why.
find_library(TWINBENCH_pagmo_LIBRARY pagmo HINTS ENV CONDA_PREFIX PATH_SUFFIXES lib)
find_path(TWINBENCH_pagmo_INCLUDE pagmo/algorithms/sga.hpp HINTS ENV CONDA_PREFIX
  PATH_SUFFIXES include)
find_package(Boost 1.74 QUIET CONFIG COMPONENTS serialization)
if(NOT TWINBENCH_pagmo_LIBRARY OR NOT TWINBENCH_pagmo_INCLUDE OR NOT TARGET Boost::serialization)
  twinbench_ship_absent_peer(pagmo genetic cpu "libpagmo-dev was not found")
  return()
endif()
twinbench_ship_absent_peer(pagmo genetic cpu
  "packages leave out pagmo's copyleft code; build twinbench from source")
set_target_properties(pagmo_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
twinbench_add_plugin(pagmo_peer OUTPUT_NAME pagmo SOURCES plugin.cpp
  LIBRARIES twinbench::genetic_plugin Boost::serialization "${TWINBENCH_pagmo_LIBRARY}")
target_include_directories(pagmo_peer SYSTEM PRIVATE "${TWINBENCH_pagmo_INCLUDE}")
target_compile_definitions(pagmo_peer PRIVATE TWINBENCH_VERSION="${twinbench_VERSION}")
twinbench_place(pagmo_peer ${TWINBENCH_PLUGIN_DIR} NO_INSTALL)
