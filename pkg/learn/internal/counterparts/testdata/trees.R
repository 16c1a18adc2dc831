# Writes trees-r.json: each learner's mean AUC (or RMSE) over five folds, row i being in
# fold i mod 5, and ranger's out-of-bag error on all rows, averaged over five
# seeds, as single seeds differ by up to 0.01.
# Run from this folder with EDMLAB_DATA set. Needs rpart, ranger, jsonlite, foreign and Debian's weka.
library(rpart)
library(ranger)

load <- function(file, ...) {
  d <- read.csv(file.path(Sys.getenv("EDMLAB_DATA"), file), stringsAsFactors = TRUE, na.strings = c("", "?"), ...)
  d <- d[names(d) != "id_student"]
  setNames(d, c(paste0("x", 2:ncol(d)), "y"))
}
codes <- load("uci-697-dropout/data.csv", sep = ";")
uci <- codes
for (j in c(1, 2, 4, 6, 8:12)) uci[[j]] <- factor(uci[[j]])
oulad <- load("oulad/studentInfo.csv")
sets <- list(uci697 = uci, oulad = droplevels(oulad[seq(1, nrow(oulad), 8), ]),
             marks = load("uci-320-student-performance/student-por.csv", sep = ";"))

score <- function(d, predictor) {
  round(mean(sapply(0:4, function(fold) {
    test <- (seq_len(nrow(d)) - 1) %% 5 == fold
    p <- predictor(d[!test, ], d[test, ])
    if (!is.factor(d$y)) return(sqrt(mean((p - d$y[test])^2)))
    mean(sapply(seq_along(levels(d$y)), function(k) {
      events <- as.integer(d$y[test]) == k
      (mean(rank(p[, k])[events]) - (sum(events) + 1) / 2) / sum(!events)
    }))
  })), 4)
}

cart <- function(train, test) predict(rpart(y ~ ., train, xval = 0, maxsurrogate = 0), test)

# ranger takes no gaps, so they become a level.
filled <- function(d) as.data.frame(lapply(d, function(x) if (anyNA(x)) factor(ifelse(is.na(x), "gap", as.character(x))) else x))
grow <- function(d, seed = 1, ...) {
  ranger(y ~ ., d, num.threads = 1, seed = seed, respect.unordered.factors = "order",
         mtry = if (is.factor(d$y)) NULL else (ncol(d) - 1) %/% 3, ...)
}
forest <- function(train, test) {
  m <- grow(train, num.trees = 200, probability = is.factor(train$y), min.node.size = if (is.factor(train$y)) 1 else 5)
  p <- predict(m, test)$predictions
  if (is.factor(train$y)) p[, levels(train$y)] else p
}
out_of_bag <- function(d) round(mean(sapply(1:5, function(seed) grow(d, seed)$prediction.error)), 4)

j48 <- function(train, test) {
  files <- c(tempfile(fileext = ".arff"), tempfile(fileext = ".arff"))
  foreign::write.arff(train, files[1])
  foreign::write.arff(test, files[2])
  lines <- system2("java", c("-cp /usr/share/java/weka.jar weka.classifiers.trees.J48 -p 0 -distribution -t", files[1], "-T", files[2]), stdout = TRUE)
  shares <- regmatches(lines, regexpr("[0-9.*]+(,[0-9.*]+)+", lines))
  do.call(rbind, lapply(strsplit(gsub("*", "", shares, fixed = TRUE), ","), as.numeric))
}

results <- lapply(sets, function(d) c(
  list(forest = score(filled(d), forest), outOfBag = out_of_bag(filled(d))),
  if (is.factor(d$y)) list(c45 = score(d, j48)),
  if (!identical(d, uci)) list(cart = score(d, cart))
))
# rpart cannot search the subsets of 46 levels for three classes, so it gets the codes as numbers.
results[["uci697 as numbers"]] <- list(cart = score(codes, cart), c45 = score(codes, j48))
jsonlite::write_json(results, "trees-r.json", auto_unbox = TRUE, pretty = TRUE, digits = NA)
