# Tree learners. Categories are passed as codes: with three classes, rpart would
# try every subset of a factor's levels and never finish.
source("harness.R")

coded <- function(name) {
  d <- read(name)
  train <- read("train")
  for (column in setdiff(names(Filter(is.factor, train)), "Target")) {
    d[[column]] <- match(d[[column]], levels(train[[column]]))
  }
  setNames(d, make.names(names(d)))
}

# The mean of each class's AUC against the rest.
auc <- function(probabilities, truth) {
  mean(sapply(levels(truth), function(class) {
    events <- truth == class
    (mean(rank(probabilities[, class])[events]) - (sum(events) + 1) / 2) / sum(!events)
  }))
}

main(
  cart = function() {
    need("rpart")
    train <- coded("train")
    test <- coded("test")
    settings <- rpart.control(maxdepth = 10, cp = 0, xval = 0, maxcompete = 0, maxsurrogate = 0)
    measure(function() rpart(Target ~ ., train, control = settings), function(m) auc(predict(m, test), test$Target))
  },
  forest = function() {
    need("ranger")
    train <- coded("train")
    test <- coded("test")
    inputs <- train[names(train) != "Target"]
    votes <- function(m) {
      each <- predict(m, test, predict.all = TRUE)$predictions
      sapply(setNames(seq_along(levels(train$Target)), levels(train$Target)), function(k) rowMeans(each == k))
    }
    measure(function() ranger(x = inputs, y = train$Target, num.trees = 500, oob.error = FALSE, seed = 1, num.threads = parallel::detectCores()),
            function(m) auc(votes(m), test$Target))
  }
)
