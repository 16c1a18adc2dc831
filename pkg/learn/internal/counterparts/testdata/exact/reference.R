# Writes invented.csv, and reference.json with what rpart and Weka's J48 make of it.
# Run from this folder. Needs rpart, jsonlite, foreign and Debian's weka.
library(rpart)
set.seed(1)
n <- 400
d <- data.frame(
  mark = round(rnorm(n, 60, 12)), absences = rpois(n, 4), age = sample(18:30, n, TRUE),
  course = factor(sample(c("art", "biology", "law", "maths", "nursing"), n, TRUE))
)
d$score <- round((d$mark - 60) / 12 - (d$absences - 4) / 3 + c(1, -1, 0, 1, -1)[d$course] + rnorm(n, 0, 0.7), 2)
d$passed <- factor(ifelse(d$score > 0, "yes", "no"))
d$band <- cut(d$score, c(-Inf, -0.7, 0.7, Inf), c("a", "b", "c"))
d$patchyMark <- replace(d$mark, sample(n, 60), NA)
d$patchyCourse <- replace(d$course, sample(n, 40), NA)
write.csv(d, "invented.csv", row.names = FALSE, quote = FALSE, na = "")

cart <- lapply(c(score = "score", passed = "passed", band = "band"), function(target) {
  m <- rpart(reformulate(c("mark", "absences", "age", "course"), target), d, xval = 0, maxsurrogate = 0)
  list(cp = m$cptable[, "CP"], splits = m$cptable[, "nsplit"], error = m$cptable[, "rel error"],
       predictions = signif(as.vector(t(predict(m, d))), 9), importance = as.list(m$variable.importance))
})

j48 <- function(columns) {
  file <- tempfile(fileext = ".arff")
  foreign::write.arff(d[columns], file)
  weka <- function(...) system2("java", c("-cp /usr/share/java/weka.jar weka.classifiers.trees.J48 -t", file, "-T", file, ...), stdout = TRUE)
  lines <- weka("-p 0 -distribution")
  shares <- regmatches(lines, regexpr("[0-9.*]+(,[0-9.*]+)+", lines))
  list(columns = columns, leaves = as.integer(gsub("\\D", "", grep("Number of Leaves", weka(), value = TRUE))),
       predictions = as.numeric(unlist(strsplit(gsub("*", "", shares, fixed = TRUE), ","))))
}
c45 <- list(j48(c("mark", "absences", "age", "course", "band")), j48(c("patchyMark", "absences", "age", "patchyCourse", "passed")))
jsonlite::write_json(list(cart = cart, c45 = c45), "reference.json", auto_unbox = TRUE, digits = NA)
