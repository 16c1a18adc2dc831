# Peers of the demean and within tasks.
source("harness.R")

two_way <- function() {
  need("fixest")
  d <- read("panel")
  x <- as.matrix(d[-(1:2)])
  effects <- d[1:2]
  measure(function() demean(x, effects, nthreads = parallel::detectCores()), function(out) sum(out[, 1]^2))
}

within <- function() {
  need("fixest")
  d <- read("panel")
  measure(function() {
    feols(x0 ~ x1 + x2 + x3 | school + year, d, vcov = ~school, lean = TRUE, nthreads = parallel::detectCores())
  }, function(fit) se(fit)[1])
}

main(two_way = two_way, within = within)
