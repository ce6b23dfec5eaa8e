# The CMake package, the files that go with the program, and the bundle.

include(CMakePackageConfigHelpers)
set(package_dir lib/cmake/twinbench)
install(EXPORT twinbench_targets NAMESPACE twinbench:: DESTINATION ${package_dir})
write_basic_package_version_file("${twinbench_BINARY_DIR}/package/twinbench-config-version.cmake"
  COMPATIBILITY AnyNewerVersion)
install(FILES cmake/twinbench-config.cmake
              "${twinbench_BINARY_DIR}/package/twinbench-config-version.cmake"
        DESTINATION ${package_dir})
install(FILES LICENSE README.md DESTINATION share/doc/twinbench)
install(DIRECTORY docs DESTINATION share/doc/twinbench)

if(TWINBENCH_HARNESS)
  install(DIRECTORY experiments DESTINATION ${TWINBENCH_DATA_DIR})
endif()

if(TWINBENCH_HARNESS AND TWINBENCH_BUNDLE)
  # Left out: what every Linux machine has, and CUDA's libraries, which come with its toolkit.
  install(RUNTIME_DEPENDENCY_SET twinbench_dependencies DESTINATION ${TWINBENCH_BUNDLED_DIR}
    PRE_EXCLUDE_REGEXES
      "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so" "^lib(cuda|curand|nvrtc)")
endif()
