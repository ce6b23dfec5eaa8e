twinbench_ship_files(${TWINBENCH_PLUGIN_DIR}/pypomp plugin.yaml *.py ../shared/jax_setup.py)
