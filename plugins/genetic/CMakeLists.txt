add_plugin_library(genetic_plugin USES twinbench::genetic twinbench::plugin_common)
twinbench_ship_plugin(genetic SOURCES plugin.cpp LIBRARIES twinbench::genetic_plugin)
twinbench_ship_files(${TWINBENCH_DATA_DIR}/templates/starters/genetic starter/*)
