twinbench_ship_files(${TWINBENCH_PLUGIN_DIR}/torch plugin.yaml *.py)
