twinbench_ship_files(${TWINBENCH_PLUGIN_DIR}/scipy plugin.yaml *.py ../costs.py ../integrals.py)
