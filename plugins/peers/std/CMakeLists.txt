twinbench_ship_plugin(std SOURCES plugin.cpp LIBRARIES twinbench::plugin_common twinbench::poisson)
