add_python_test(peers)
