# Lets the build see the libraries of an active conda environment.
#
# Conda's compilers have a C library of their own, and fail on the system's headers, so with them
# the environment comes first. With any other compiler it only supplies what the system lacks.
if(NOT "$ENV{CONDA_PREFIX}" STREQUAL "")
  set(conda_prefix "$ENV{CONDA_PREFIX}")
  cmake_path(IS_PREFIX conda_prefix "${CMAKE_CXX_COMPILER}" NORMALIZE conda_compiler)
  if(conda_compiler)
    list(APPEND CMAKE_PREFIX_PATH "${conda_prefix}")
  else()
    list(APPEND CMAKE_SYSTEM_PREFIX_PATH "${conda_prefix}")
  endif()
endif()
