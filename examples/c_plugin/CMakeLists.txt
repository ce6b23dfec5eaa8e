cmake_minimum_required(VERSION 3.25)
project(prefix_sum C)

find_package(twinbench REQUIRED)
twinbench_add_plugin(prefix_sum SOURCES prefix_sum.c)
