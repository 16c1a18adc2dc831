# Writes reference.json with fixest, plm and sandwich, on the Michigan school panel.
# Run from this folder: EDMLAB_DATA=... Rscript reference.R
suppressMessages({ library(fixest); library(plm); library(sandwich) })

schools <- read.csv(file.path(Sys.getenv("EDMLAB_DATA"), "michigan-schools", "school93_98.csv"))
schools <- na.omit(schools[c("rownames", "schid", "distid", "year", "math4", "lrexpp", "lunch", "lenrol")])
balanced <- schools[ave(schools$year, schools$schid, FUN = length) == 6, ]
# A third of the rows, picked by a rule that Go can repeat exactly.
thinned <- balanced[(balanced$rownames^2 %% 1009) %% 3 != 0, ]
formula <- math4 ~ lrexpp + lunch + lenrol

numbers <- function(fit, covariance = vcov(fit)) unname(c(coef(fit), sqrt(diag(covariance))))

reference <- function(d) {
  d$poor <- d$lunch > 30
  absorbing <- function(effects, errors) {
    numbers(feols(as.formula(paste("math4 ~ lrexpp + lunch + lenrol |", effects)), d, vcov = errors, fixef.rm = "none",
                  fixef.tol = 1e-11, ssc = ssc(G.df = "conventional", K.exact = identical(errors, "iid"))))
  }
  # Districts share no school or district-year, so each loses a parameter, which
  # fixest's clustered factor does not count. The rank of the dummies does.
  apart <- feols(math4 ~ lrexpp + lunch + lenrol | schid + distid^year, d, vcov = ~schid, fixef.rm = "none", fixef.tol = 1e-11, ssc = ssc(K.adj = FALSE))
  rank <- sum(sapply(split(d, d$distid), function(one) qr(cbind(outer(one$schid, unique(one$schid), "=="), outer(one$year, unique(one$year), "==")) + 0)$rank))
  parameters <- 3 + rank - (length(unique(d$schid)) - 1)
  p <- pdata.frame(d, c("schid", "year"))
  fits <- lapply(c(pooled = "pooling", within = "within", between = "between", random = "random"), function(m) plm(formula, p, model = m))
  lagged <- merge(d, transform(d, year = year + 1), by = c("schid", "year"))
  changes <- lm(I(math4.x - math4.y) ~ I(lrexpp.x - lrexpp.y) + I(lunch.x - lunch.y) + I(lenrol.x - lenrol.y), lagged)
  pooled <- lm(formula, d)
  mundlak <- lm(math4 ~ lrexpp + lunch + lenrol + ave(lrexpp, schid) + ave(lunch, schid) + ave(lenrol, schid), d)
  means <- coef(mundlak)[5:7]
  list(
    twoWay = absorbing("schid + year", ~schid), classical = absorbing("schid + year", "iid"), within = absorbing("schid", ~schid),
    district = absorbing("schid + year", ~distid), bothWays = absorbing("schid + year", ~schid + year),
    districtYear = numbers(apart, vcov(apart) * (nrow(d) - 1) / (nrow(d) - parameters)), threeWay = absorbing("schid + year + poor", ~schid),
    pooled = numbers(pooled, vcovCL(pooled, d$schid, type = "HC1")), between = numbers(fits$between), random = numbers(fits$random),
    differences = numbers(changes, vcovCL(changes, lagged$schid, type = "HC1")),
    tests = unname(c(pFtest(fits$within, fits$pooled)$statistic, pFtest(plm(formula, p, effect = "twoways"), fits$within)$statistic,
                     means %*% solve(vcovCL(mundlak, d$schid, type = "HC1")[5:7, 5:7], means) / 3)),
    hausman = I(unname(phtest(fits$within, fits$random)$statistic))
  )
}

jsonlite::write_json(list(all = reference(schools), balanced = reference(balanced), thinned = reference(thinned)), "reference.json", digits = NA, pretty = TRUE)
