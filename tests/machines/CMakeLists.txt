# Other people's GPUs, hosts and clusters, played by stand-ins.
foreach(name gpus hosts clusters)
  add_python_test(${name})
endforeach()
