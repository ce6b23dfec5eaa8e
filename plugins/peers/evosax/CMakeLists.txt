twinbench_ship_files(${TWINBENCH_PLUGIN_DIR}/evosax plugin.yaml *.py ../costs.py ../jax/jax_setup.py)
