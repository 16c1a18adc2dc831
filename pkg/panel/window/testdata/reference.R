# The expected values in window_test.go. Run: Rscript reference.R
library(sandwich)
d <- expand.grid(year = 1:4, school = 1:60)
i <- seq_len(nrow(d))
d$a <- (i * 37) %% 101 + d$school
d$b <- (i * i) %% 53
d$y <- d$a + 3 * d$year + (i * i * 7) %% 89
d$b[i %% 17 == 0] <- NA
d <- d[i %% 29 != 0, ]

scaled <- function(x) {
  q <- quantile(x, c(0.025, 0.975), na.rm = TRUE)
  x[is.na(x)] <- mean(x, na.rm = TRUE)
  (pmin(pmax(x, q[1]), q[2]) - q[1]) / (q[2] - q[1])
}
for (v in c("y", "a", "b")) d[[v]] <- ave(d[[v]], d$year, FUN = scaled)
w <- d[d$year >= 2, ]
w <- w[ave(w$year, w$school, FUN = length) == 3, ]
two_way <- lm(y ~ a + b + factor(school) + factor(year), w)
for (v in c("y", "a", "b")) w[[v]] <- w[[v]] - ave(w[[v]], w$school)
fit <- glm(y > quantile(y, 0.75) ~ a + b, binomial, w, epsilon = 1e-14)
se <- function(v) sqrt(v["a", "a"])
cat(format(c(nrow(w) / 3, coef(fit)[-1], se(vcov(fit)), se(vcovCL(fit, w$school)), coef(two_way)["a"]), digits = 10), sep = ", ")
