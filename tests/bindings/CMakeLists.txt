foreach(name python_plugins python_load python_run r julia)
  add_python_test(${name})
endforeach()
