foreach(name python_plugins python_load python_run python_gpu r julia)
  add_python_test(${name})
endforeach()
