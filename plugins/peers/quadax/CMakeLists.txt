twinbench_ship_files(${TWINBENCH_PLUGIN_DIR}/quadax plugin.yaml *.py ../integrals.py ../jax/jax_setup.py)
