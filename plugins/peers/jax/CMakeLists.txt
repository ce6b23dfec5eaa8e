twinbench_ship_files(${TWINBENCH_PLUGIN_DIR}/jax plugin.yaml *.py ../costs.py)
