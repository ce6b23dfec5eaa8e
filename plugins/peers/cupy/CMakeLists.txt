twinbench_ship_files(${TWINBENCH_PLUGIN_DIR}/cupy plugin.yaml *.py)
