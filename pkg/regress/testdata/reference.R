# Writes reference.json: EDMLAB_DATA=folder Rscript reference.R
library(sandwich)
set.seed(1)
n <- 90
d <- data.frame(x = round(rnorm(n), 2), z = round(rexp(n) + 0.1, 2), w = sample(1:4, n, TRUE),
                g = sample(c("a", "b", "c"), n, TRUE), school = sample(12, n, TRUE), year = sample(2015:2020, n, TRUE))
d$y <- round(1 + d$x + log(d$z) + (d$g == "b") * d$x + d$school / 5 + rnorm(n) * d$z, 2)
d$pass <- as.numeric(d$y + rlogis(n) > 2)
d$top <- as.numeric(d$x > 0.5)

errors <- function(fit, covariance) list(beta = unname(coef(fit)), se = unname(sqrt(diag(covariance))))
all_errors <- function(fit, one, two, usual) c(
  list(classical = errors(fit, vcov(fit)),
       one = errors(fit, vcovCL(fit, cluster = one, type = usual)), two = errors(fit, vcovCL(fit, cluster = two, type = usual))),
  sapply(c("HC0", "HC1", "HC2", "HC3"), function(type) errors(fit, vcovHC(fit, type = type)), simplify = FALSE))
tight <- glm.control(epsilon = 1e-14, maxit = 100)
# glm's covariance comes from the weights of its last step but one, so it is started at its own answer.
logit <- function(formula, data) {
  first <- glm(formula, binomial, data, control = tight)
  do.call(glm, list(formula, binomial, data, start = coef(first), control = tight))
}

linear <- lm(y ~ x * g + log(z), d, weights = w)
s <- summary(linear)
new <- d[1:3, ]
inflation <- sapply(2:7, function(j) {
  X <- model.matrix(linear)
  1 / (1 - summary(lm(X[, j] ~ X[, -c(1, j)], weights = d$w))$r.squared)
})
logistic <- logit(pass ~ x * g + log(z), d)

# Marginal effects from their definition, with the delta method's gradient taken numerically.
effects <- function(b) {
  p <- function(data) mean(plogis(model.matrix(~ x * g + log(z), data) %*% b))
  at <- function(level) p(transform(d, g = factor(level, c("a", "b", "c"))))
  eta <- drop(model.matrix(logistic) %*% b)
  c(mean(dlogis(eta) * (b["x"] + b["x:gb"] * (d$g == "b") + b["x:gc"] * (d$g == "c"))),
    at("b") - at("a"), at("c") - at("a"), mean(dlogis(eta) * b["log(z)"] / d$z))
}
b <- coef(logistic)
jacobian <- sapply(seq_along(b), function(j) (effects(b + 1e-5 * (seq_along(b) == j)) - effects(b - 1e-5 * (seq_along(b) == j))) / 2e-5)

# Firth's estimate, by maximising the penalised likelihood directly.
X <- model.matrix(~ x + z, d)
information <- function(b) crossprod(X * sqrt(dlogis(drop(X %*% b))))
penalised <- function(b) sum(plogis((2 * d$top - 1) * drop(X %*% b), log.p = TRUE)) + determinant(information(b))$modulus / 2
firth <- c(0, 0, 0)
for (round in 1:5) firth <- optim(firth, penalised, control = list(fnscale = -1, reltol = 1e-16, maxit = 5000))$par

michigan <- read.csv(file.path(Sys.getenv("EDMLAB_DATA"), "michigan-schools", "school93_98.csv"))
michigan <- na.omit(michigan[c("math4", "rexpp", "lunch", "enrol", "year", "schid", "distid", "y98")])
years <- 2012:2021
series <- d$z[1:10] + 1:10
trend <- function(formula) { fit <- lm(formula); unname(c(coef(fit), summary(fit)$r.squared)) }
centred <- lm(series ~ poly(years, 3))

jsonlite::write_json(list(
  data = rbind(names(d), sapply(d, as.character)),
  longley = with(longley, cbind(Employed * 1000, GNP.deflator, GNP * 1000, Unemployed * 10, Armed.Forces * 10, Population * 1000, Year)),
  models = list(
    linear = all_errors(linear, ~school, ~ school + year, "HC1"),
    logit = all_errors(logistic, ~school, ~ school + year, "HC0"),
    michigan = all_errors(lm(math4 ~ log(rexpp) + lunch + log(enrol) + factor(year), michigan), ~distid, ~ distid + enrol, "HC1"),
    michiganLogit = all_errors(logit(y98 ~ math4 + log(rexpp) + lunch, michigan), ~distid, ~ distid + enrol, "HC0")),
  values = lapply(list(
    summary = c(s$r.squared, s$adj.r.squared, s$sigma, s$fstatistic[1], logLik(linear), AIC(linear), BIC(linear)),
    overallP = pf(s$fstatistic[1], 6, 83, lower.tail = FALSE) * c(1e15, 1),
    tests = c(s$coefficients[3, 3:4], confint(linear)[3, ]),
    origin = unlist(summary(lm(y ~ 0 + x + z, d))[c("r.squared", "adj.r.squared", "fstatistic")])[1:3],
    wald = unlist(lmtest::waldtest(linear, lm(y ~ x + g + log(z), d, weights = w), vcov = vcovHC(linear, type = "HC3"))[2, 3:4]),
    intervals = c(predict(linear, new, interval = "confidence"), predict(linear, new, interval = "prediction", weights = new$w)[, 2:3]),
    influence = c(hatvalues(linear)[1:3], rstandard(linear)[1:3], cooks.distance(linear)[1:3]),
    inflation = inflation,
    logit = c(logLik(logistic), AIC(logistic), 1 - logistic$deviance / logistic$null.deviance, fitted(logistic)[1:3], exp(confint.default(logistic)[2, ])),
    effects = c(effects(b), sqrt(diag(jacobian %*% vcov(logistic) %*% t(jacobian)))),
    firth = c(firth, sqrt(diag(solve(information(firth))))),
    series = series,
    linear = trend(series ~ years), logarithmic = trend(series ~ log(years)), quadratic = trend(series ~ years + I(years^2)),
    exponential = trend(log(series) ~ years), power = trend(log(series) ~ log(years)),
    cubic = predict(centred, data.frame(years = 2022:2023))
  ), unname)
), "reference.json", digits = NA)
