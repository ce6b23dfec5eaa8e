find_package(Boost 1.74 REQUIRED CONFIG)
twinbench_ship_plugin(boost SOURCES plugin.cpp
  LIBRARIES twinbench::plugin_common twinbench::poisson Boost::headers)
# GCC cannot see that Boost reads only the member of a union that it has set.
target_compile_options(boost_plugin PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
