library(twinbench)
if (!nzchar(Sys.which("twinbench"))) {
  quit()
}
message_of <- function(action) tryCatch(action, condition = conditionMessage)

# A call's values hold for it alone, and a bad one leaves the problem usable.
draw <- load_problem("poisson", rate = 30, samples = 1e4)
first <- draw(seed = 1)$counts
stopifnot(
  is.integer(first), length(first) == 1e4, abs(mean(first) - 30) < 0.3,
  abs(mean(draw(seed = 1, rate = 40)$counts) - 40) < 0.3,
  grepl("no parameter 'rat'; did you mean 'rate'", message_of(draw(rat = 1))),
  grepl("out of range", message_of(draw(rate = -1))),
  grepl("needs a name", message_of(draw(1))),
  grepl("seed must be", message_of(draw(seed = NA))),
  identical(draw(seed = 1)$counts, first),
  any(grepl("rate_max", capture.output(print(draw)))),
  grepl("load it again", message_of(unserialize(serialize(draw, NULL))()))
)

# NA is missing in a frame, in doubles and in integers, and a frame's dates order its rows.
series <- c(1L, NA, 3L, 2L)
frame <- data.frame(day = as.Date("2026-01-04") - 0:3, y = rev(series))
filter <- load_problem("particle_filter", data = frame, column = "y", particles = 64, filters = 2)
result <- filter()
stopifnot(
  identical(dim(result$effective_sizes), c(2L, 4L)),
  all(result$effective_sizes[, 2] == 64), all(result$effective_sizes[, -2] < 64),
  identical(filter(observations = series), result),
  identical(filter(observations = series + 0), result),
  identical(load_problem("particle_filter", data = series, particles = 64, filters = 2)(), result)
)

integrate <- load_problem("cubature", dimensions = 5, rtol = 1e-12, max_evaluations = 1000)
stopifnot(grepl("evaluations", message_of(integrate())))
