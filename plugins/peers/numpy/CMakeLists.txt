twinbench_ship_files(${TWINBENCH_PLUGIN_DIR}/numpy plugin.yaml *.py)
