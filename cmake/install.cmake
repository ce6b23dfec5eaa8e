# The CMake package, the files that go with the program, and the bundle.

include(CMakePackageConfigHelpers)
set(package_dir "${twinbench_BINARY_DIR}/${TWINBENCH_PACKAGE_DIR}")
install(EXPORT twinbench_targets NAMESPACE twinbench:: DESTINATION ${TWINBENCH_PACKAGE_DIR})
export(EXPORT twinbench_targets NAMESPACE twinbench:: FILE "${package_dir}/twinbench_targets.cmake")
write_basic_package_version_file("${package_dir}/twinbench-config-version.cmake"
  COMPATIBILITY AnyNewerVersion)
install(FILES "${package_dir}/twinbench-config-version.cmake" DESTINATION ${TWINBENCH_PACKAGE_DIR})
twinbench_ship_files(${TWINBENCH_PACKAGE_DIR} cmake/twinbench-config.cmake)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION share/doc/twinbench)
install(DIRECTORY docs examples DESTINATION share/doc/twinbench)

if(TWINBENCH_HARNESS)
  twinbench_ship_files(${TWINBENCH_DATA_DIR}/experiments experiments/*)
  twinbench_ship_files(${TWINBENCH_DATA_DIR}/report harness/report/html/assets/*)
  install(FILES packaging/twinbench.1 DESTINATION share/man/man1)
  install(FILES packaging/twinbench.bash DESTINATION share/bash-completion/completions
    RENAME twinbench)
endif()

if(TWINBENCH_HARNESS AND TWINBENCH_BUNDLE)
  # Left out: what every Linux machine has, and CUDA's libraries, which come with its toolkit.
  install(RUNTIME_DEPENDENCY_SET twinbench_dependencies DESTINATION ${TWINBENCH_BUNDLED_DIR}
    PRE_EXCLUDE_REGEXES
      "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so" "^lib(cuda|curand|nvrtc)")
endif()
