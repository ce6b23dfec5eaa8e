# Stands in for a peer whose library was not found, so that a spec that names it is skipped with
# the reason and not refused.
function(twinbench_ship_absent_peer name problem device reason)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/absent.c")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/absent.c.in" "${source}" @ONLY)
  twinbench_ship_plugin(${name} SOURCES "${source}")
endfunction()

twinbench_add_subdirectories(.)
