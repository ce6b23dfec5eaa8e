# The likelihood profile of a population's growth rate, from the model and the counts in own_filter.
# Run it in this folder: Rscript profile.R
counts <- read.csv("../own_filter/counts.csv")
filter <- twinbench::load_problem(
  "ricker", "cpu",
  data = counts, column = "count", particles = 4096, plugins = "../own_filter/ricker.cpp"
)

# At each growth rate, the likelihood is maximised over the noise. One seed keeps it a function.
best_at <- function(growth) {
  log_likelihood <- function(noise) filter(seed = 1, growth = growth, noise = noise)$log_likelihood
  optimise(log_likelihood, c(0.1, 0.8), maximum = TRUE, tol = 0.02)$objective
}
growth <- seq(1.6, 2.4, by = 0.025)
profile <- vapply(growth, best_at, numeric(1))

inside <- growth[profile > max(profile) - qchisq(0.95, 1) / 2]
best <- growth[which.max(profile)]
cat(sprintf("growth %.3f, 95%% from %.3f to %.3f\n", best, min(inside), max(inside)))
