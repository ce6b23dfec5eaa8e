# Fits outbreak.cpp by particle MCMC, with all chains in one batch, and plots posterior.pdf.
# Run it beside that file: Rscript fit.R [cpu | cuda]
chains <- 16
iterations <- 200
days <- 50
truth <- c(beta = 0.45, gamma = 0.18)
prior_medians <- c(beta = 0.4, gamma = 0.2) # of log-normal priors
prior_spread <- 0.5

device <- c(commandArgs(trailingOnly = TRUE), "cpu")[1]
load_model <- function(...) {
  twinbench::load_problem("outbreak", device, plugins = "outbreak.cpp", ...)
}
simulate <- load_model(simulate = TRUE, particles = 1, steps = days)
seen <- simulate(seed = 1, beta = truth[["beta"]], gamma = truth[["gamma"]])$simulated[, 1, 1, ]
dates <- as.Date("2026-03-01") + seq_len(days)
data <- data.frame(date = dates, cases = seen[, 1], admissions = seen[, 2])
run_filters <- load_model(data = data, particles = 256)

# For each chain's row of log-parameters.
log_posterior <- function(logs, seed) {
  prior <- colSums(dnorm(t(logs), log(prior_medians), prior_spread, log = TRUE))
  prior + run_filters(seed = seed, parameter_sets = as.data.frame(exp(logs)))$log_likelihood
}

set.seed(1)
normals <- function() matrix(rnorm(2 * chains), chains, dimnames = list(NULL, names(truth)))
logs <- sweep(0.2 * normals(), 2, log(prior_medians), "+")
scores <- log_posterior(logs, 0)
draws <- NULL
for (iteration in seq_len(iterations)) {
  warm <- iteration > iterations / 2
  if (!warm) { # Proposals take their shape from the chains, and a straggler joins the best.
    shape <- chol(cov(logs) + 1e-5 * diag(2))
    if (min(scores) < max(scores) - 10) {
      logs[which.min(scores), ] <- logs[which.max(scores), ]
      scores[which.min(scores)] <- max(scores)
    }
  }
  proposed <- logs + normals() %*% shape
  proposed_scores <- log_posterior(proposed, iteration)
  accepted <- log(runif(chains)) < proposed_scores - scores
  logs[accepted, ] <- proposed[accepted, ]
  scores[accepted] <- proposed_scores[accepted]
  if (warm) draws <- rbind(draws, exp(logs))
}

for (name in names(truth)) {
  points <- quantile(draws[, name], c(0.5, 0.005, 0.995))
  cat(sprintf(
    "%s %.3f, 99%% from %.3f to %.3f; the data had %g\n",
    name, points[1], points[2], points[3], truth[[name]]
  ))
}

pdf("posterior.pdf")
plot(draws, pch = 20, col = adjustcolor("steelblue", 0.3), main = "The posterior, and the truth")
points(truth[["beta"]], truth[["gamma"]], pch = 3, cex = 3)
invisible(dev.off())
