load_problem <- function(.problem, .implementation = "", ..., plugins = character()) {
  attach_library()
  exchange <- .Call(C_open_problem, .problem, .implementation, path.expand(plugins))
  .Call(C_keep, exchange, lapply(list(...), plain))
  loaded <- function(..., seed = 0) {
    .Call(C_call_problem, exchange, seed, if (...length() > 0) lapply(list(...), plain))
  }
  structure(loaded, class = "twinbench_problem", help = read_group(exchange, "facts")$help)
}

print.twinbench_problem <- function(x, ...) {
  cat(attr(x, "help"))
  invisible(x)
}
