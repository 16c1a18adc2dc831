# Writes counts.json: Rscript counts.R
tables <- list(
  rbind(c(200, 2), c(3, 0)), rbind(c(12, 5), c(6, 11)), rbind(c(3, 1), c(1, 3)),
  rbind(c(1, 2, 1, 0), c(3, 3, 6, 1), c(10, 10, 14, 9), c(6, 7, 12, 11)),
  rbind(c(5, 0, 2), c(1, 4, 3), c(0, 2, 6))
)
describe <- function(counts) suppressWarnings({
  plain <- chisq.test(counts, correct = FALSE)
  corrected <- chisq.test(counts)
  v <- sqrt(plain$statistic / sum(counts) / (min(dim(counts)) - 1))
  list(counts = counts, plain = unname(c(plain$statistic, plain$p.value, v)),
       corrected = unname(c(corrected$statistic, corrected$p.value)),
       residuals = c(t(plain$stdres)), fisher = fisher.test(counts)$p.value)
})
fit <- chisq.test(c(89, 37, 30, 28, 2), p = c(40, 20, 20, 15, 5), rescale.p = TRUE)
jsonlite::write_json(
  list(tables = lapply(tables, describe), fit = unname(c(fit$statistic, fit$p.value, qchisq(0.95, 4), fit$stdres))),
  "counts.json", auto_unbox = TRUE, digits = NA)
