# Poisson draws with base R.
if (!requireNamespace("twinbench", quietly = TRUE)) {
  cat('{"status": "declined", "message": "the R package twinbench is not installed"}\n')
  quit()
}

twinbench::implement(function(call) {
  set.seed(call$seed %% 2^31)
  rates <- if (length(call$inputs) > 0) call$inputs$rates else call$parameters$rate
  list(counts = rpois(call$shapes$counts, rates))
})
