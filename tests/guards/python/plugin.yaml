name: guards_python
implementations:
  - {problem: blur, name: py_by_identity, command: &command [python3, -m, twinbench, implementations.py]}
  - {problem: blur, name: py_by_content, command: *command}
  - {problem: blur, name: py_on_disk, command: *command}
  - {problem: blur, name: py_in_upload, command: *command}
  - {problem: blur, name: py_stashed, command: *command}
  - {problem: blur, name: py_lazy, command: *command}
  - {problem: blur, name: py_background, command: *command}
  - {problem: blur, name: py_plain, command: *command}
  - {problem: blur, name: py_converts, command: *command}
  - {problem: blur, name: py_one_buffer, command: *command}
  - {problem: blur, name: py_compiles, command: *command}
  - {problem: poisson, name: py_fixed_seed, command: *command}
  - {problem: poisson, name: py_by_seed, command: *command}
  - {problem: poisson, name: py_lazy_draws, command: *command}
