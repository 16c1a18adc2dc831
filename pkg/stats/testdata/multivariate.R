# Writes multivariate.json. Run in this folder, with EDMLAB_DATA set.
library(jsonlite)
describe <- function(d, columns) {
  pairs <- list()
  for (method in c("pearson", "spearman", "kendall")) {
    tests <- combn(columns, 2, simplify = FALSE, function(ab) {
      test <- suppressWarnings(cor.test(d[[ab[1]]], d[[ab[2]]], method = method, exact = if (method == "spearman") FALSE))
      list(N = sum(complete.cases(d[ab])), R = unname(test$estimate), P = test$p.value, Interval = as.numeric(test$conf.int))
    })
    q <- p.adjust(sapply(tests, `[[`, "P"), "BH")
    pairs[[method]] <- Map(function(test, q) c(test, Q = q), tests, q)
  }
  pca <- lapply(c(scaled = TRUE, unscaled = FALSE), function(scaled) {
    fit <- prcomp(na.omit(d[columns]), scale. = scaled)
    turn <- apply(fit$rotation, 2, function(v) sign(v[which.max(abs(v))]))
    list(SD = fit$sdev, Loadings = unname(t(fit$rotation) * turn), FirstScores = unname(fit$x[1, ] * turn))
  })
  list(Columns = columns, Pairs = pairs, PCA = pca)
}
associate <- function(d, outcome, others) lapply(others, function(name) {
  if (is.numeric(d[[name]])) {
    a <- anova(lm(d[[name]] ~ d[[outcome]]))
    return(list(Column = name, Strength = sqrt(a$`Sum Sq`[1] / sum(a$`Sum Sq`)), P = a$`Pr(>F)`[1]))
  }
  counts <- table(d[[name]], d[[outcome]])
  test <- suppressWarnings(chisq.test(counts, correct = FALSE))
  list(Column = name, Strength = sqrt(unname(test$statistic) / sum(counts) / (min(dim(counts)) - 1)), P = test$p.value)
})
small <- data.frame(a = c(3, 1, 4, 15, 9, 2, 6, 5, 35, 8), b = c(2, 7, 1, 18, 28, 4, 5, 9, 45, 0), c = c(1, 1, NA, 2, 3, 3, 2, 1, 3, 2))
reference <- list(small = describe(small, names(small)))
for (file in c("student-mat.csv", "student-por.csv")) {
  d <- read.csv2(file.path(Sys.getenv("EDMLAB_DATA"), "uci-320-student-performance", file))
  reference[[file]] <- describe(d, c("age", "Medu", "absences", "G1", "G2", "G3"))
  reference[[file]]$Associations <- associate(d, "Mjob", c("Fjob", "sex", "G3", "age"))
}
write_json(reference, "multivariate.json", digits = I(12), auto_unbox = TRUE)
