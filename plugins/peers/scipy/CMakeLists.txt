twinbench_ship_files(${TWINBENCH_PLUGIN_DIR}/scipy plugin.yaml *.py ../shared/costs.py ../shared/integrals.py)
