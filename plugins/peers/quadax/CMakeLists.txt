twinbench_ship_files(${TWINBENCH_PLUGIN_DIR}/quadax plugin.yaml *.py ../shared/integrals.py ../shared/jax_setup.py)
