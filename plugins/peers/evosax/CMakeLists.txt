twinbench_ship_files(${TWINBENCH_PLUGIN_DIR}/evosax plugin.yaml *.py ../shared/costs.py ../shared/jax_setup.py)
