# Scripts that use the project as its users do. They share one unpacked package.
set(scratch "${CMAKE_CURRENT_BINARY_DIR}/scratch")
function(add_script_test name script)
  add_test(NAME "packaging:${name}"
    COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh" "${twinbench_SOURCE_DIR}" "${twinbench_BINARY_DIR}" "${scratch}")
  set_tests_properties("packaging:${name}" PROPERTIES LABELS packaging SKIP_RETURN_CODE 77 TIMEOUT 900 ${ARGN})
endfunction()

add_script_test("the tarball runs from any folder and refers to no checkout" tarball FIXTURES_SETUP package)
add_script_test("the .deb has its dependencies, manual and completion" deb)
add_script_test("the steps of the plugin tutorial work" tutorial FIXTURES_REQUIRED package)
add_script_test("a plugin built with clang and without CUDA passes" clang FIXTURES_REQUIRED package)
add_script_test("another project gets the libraries through FetchContent" fetch_content)
add_script_test("the scripts say what is missing" scripts)
set_tests_properties("packaging:the tarball runs from any folder and refers to no checkout"
  "packaging:the .deb has its dependencies, manual and completion" PROPERTIES RESOURCE_LOCK cpack)

# The files that new-plugin writes, built here so that warnings and lints cover them.
file(GLOB starters CONFIGURE_DEPENDS LIST_DIRECTORIES true RELATIVE "${twinbench_SOURCE_DIR}"
  "${twinbench_SOURCE_DIR}/plugins/*/starter")
foreach(template sdk/templates/problem sdk/templates/implementation sdk/templates/one_file ${starters})
  string(MAKE_C_IDENTIFIER ${template} name)
  set(folder "${twinbench_SOURCE_DIR}/${template}")
  set(NAME ${name})
  set(PROBLEM fill)
  file(GLOB sources RELATIVE "${folder}" "${folder}/*.c*")
  foreach(source IN LISTS sources)
    configure_file("${folder}/${source}" ${name}/${source} @ONLY)
  endforeach()
  list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_BINARY_DIR}/${name}/")
  set(kernels ${sources})
  list(FILTER sources INCLUDE REGEX "/plugin\\.[a-z]+$")
  list(REMOVE_ITEM kernels ${sources})
  twinbench_add_plugin(${name} SOURCES ${sources} CUDA_SOURCES ${kernels} LIBRARIES twinbench::common)
  if(template IN_LIST starters)
    add_test(NAME "packaging:the plugin in ${template} passes the checks"
      COMMAND twinbench check-plugin $<TARGET_FILE:${name}>)
  endif()
endforeach()
add_executable(library_example "${twinbench_SOURCE_DIR}/examples/library/draws.cpp")
target_link_libraries(library_example PRIVATE twinbench::poisson)
