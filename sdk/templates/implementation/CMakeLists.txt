cmake_minimum_required(VERSION 3.25)
project(@NAME@ CXX)

find_package(twinbench REQUIRED HINTS "@PREFIX@")

twinbench_add_plugin(@NAME@_plugin OUTPUT_NAME @NAME@ SOURCES plugin.cu LIBRARIES twinbench::common)
