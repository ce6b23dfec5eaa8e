# Where things go. The build tree is laid out as the installed one is, so the program finds its
# worker and plugins the same way in both.

set(TWINBENCH_PRIVATE_DIR lib/twinbench)
set(TWINBENCH_PLUGIN_DIR ${TWINBENCH_PRIVATE_DIR}/plugins)
set(TWINBENCH_BUNDLED_DIR ${TWINBENCH_PRIVATE_DIR}/bundled)
set(TWINBENCH_PACKAGE_DIR lib/cmake/twinbench)
set(TWINBENCH_DATA_DIR share/twinbench)

# Adds every folder under `parent` that has a CMakeLists.txt, so a new one needs no edit elsewhere.
function(twinbench_add_subdirectories parent)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FIRST")
  cmake_path(ABSOLUTE_PATH parent)
  file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${parent}" "${parent}/*/CMakeLists.txt")
  list(TRANSFORM lists REPLACE "/CMakeLists.txt$" "")
  list(REMOVE_ITEM lists ${arg_FIRST})
  foreach(folder IN LISTS arg_FIRST lists)
    add_subdirectory("${parent}/${folder}")
  endforeach()
endfunction()

# Builds a program or a plugin into `folder` of the build tree, and installs it to the same place.
function(twinbench_place target folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "NO_INSTALL" "" "")
  file(RELATIVE_PATH to_bundled "/${folder}" "/${TWINBENCH_BUNDLED_DIR}")
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${twinbench_BINARY_DIR}/${folder}"
    LIBRARY_OUTPUT_DIRECTORY "${twinbench_BINARY_DIR}/${folder}"
    INSTALL_RPATH "$ORIGIN/${to_bundled}"
    INSTALL_RPATH_USE_LINK_PATH ON)
  # An RPATH, unlike a RUNPATH, also serves the bundled libraries' own dependencies.
  if(TWINBENCH_BUNDLE)
    target_link_options(${target} PRIVATE "LINKER:--disable-new-dtags")
  endif()
  if(NOT arg_NO_INSTALL)
    install(TARGETS ${target} RUNTIME_DEPENDENCY_SET twinbench_dependencies DESTINATION ${folder})
  endif()
endfunction()

# Makes a library part of the installed package as twinbench::NAME, with its include/ folder.
function(twinbench_export_library name)
  set(target twinbench_${name})
  add_library(twinbench::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  get_target_property(type ${target} TYPE)
  set(scope PUBLIC)
  if(type STREQUAL INTERFACE_LIBRARY)
    set(scope INTERFACE)
  endif()
  target_include_directories(${target} ${scope}
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
  install(TARGETS ${target} EXPORT twinbench_targets ARCHIVE DESTINATION lib)
  # One-file plugins are compiled against the build tree as they are against an installation.
  if(TWINBENCH_HARNESS)
    set_target_properties(${target} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${twinbench_BINARY_DIR}/lib")
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" include/*)
    foreach(header IN LISTS headers)
      cmake_path(GET header PARENT_PATH folder)
      file(MAKE_DIRECTORY "${twinbench_BINARY_DIR}/${folder}")
      file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${header}" "${twinbench_BINARY_DIR}/${header}" SYMBOLIC)
    endforeach()
  endif()
  install(DIRECTORY include/ DESTINATION include)
  twinbench_ship_files(${TWINBENCH_PACKAGE_DIR} cmake/*)
endfunction()

# twinbench_add_plugin for a plugin that ships with the program.
function(twinbench_ship_plugin name)
  twinbench_add_plugin(${name}_plugin OUTPUT_NAME ${name} ${ARGN})
  target_compile_definitions(${name}_plugin PRIVATE TWINBENCH_VERSION="${twinbench_VERSION}")
  twinbench_place(${name}_plugin ${TWINBENCH_PLUGIN_DIR})
endfunction()

# Copies files to `folder` of the build tree, and installs them to the same place.
function(twinbench_ship_files folder)
  file(GLOB files CONFIGURE_DEPENDS LIST_DIRECTORIES false ${ARGN})
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    configure_file("${file}" "${twinbench_BINARY_DIR}/${folder}/${name}" COPYONLY)
  endforeach()
  install(FILES ${files} DESTINATION ${folder})
endfunction()
