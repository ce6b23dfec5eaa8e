# The workers use this copy of the module. The packages for R and Julia are installed by their own
# languages' tools, from here or from these copies.
twinbench_ship_files(${TWINBENCH_DATA_DIR}/python/twinbench python/twinbench/*)
install(DIRECTORY r julia DESTINATION ${TWINBENCH_DATA_DIR} REGEX "\\.s?o$" EXCLUDE)
