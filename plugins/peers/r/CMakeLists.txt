twinbench_ship_files(${TWINBENCH_PLUGIN_DIR}/r plugin.yaml *.R)
