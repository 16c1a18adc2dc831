# Peers of the km and cox tasks.
source("harness.R")

km <- function() {
  need("survival")
  cohort <- read("cohort")
  followed <- Surv(cohort$days, cohort$status == "dropout")
  measure(function() {
    survfit(followed ~ cohort$faculty)
    survdiff(followed ~ cohort$faculty)
  }, function(test) test$chisq)
}

# coxph.fit is the bare fitter: it is handed its matrix ready made, and skips the residuals.
cox <- function() {
  need("survival")
  cohort <- read("cohort")
  followed <- Surv(cohort$days, cohort$status == "dropout")
  x <- model.matrix(~ faculty + sex + `school marks` + language + mathematics, cohort)[, -1]
  measure(function() {
    coxph.fit(x, followed, strata = NULL, offset = NULL, init = NULL, control = coxph.control(),
              weights = NULL, method = "efron", rownames = NULL, resid = FALSE)
  }, function(fit) fit$loglik[2])
}

main(km = km, cox = cox)
