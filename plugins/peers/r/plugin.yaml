implementations:
  - problem: poisson
    name: rpois
    device: cpu
    summary: base R's rpois over the Mersenne Twister
    command: [Rscript, rpois.R]
