# Writes lung.csv and reference.json with R's survival package.
# Run from this folder: EDMLAB_DATA=... Rscript reference.R
# lung: Loprinzi et al. (1994), North Central Cancer Treatment Group, as shipped with survival (LGPL).
library(survival)

cases <- with(lung, data.frame(time, died = status - 1, age, sex = c("male", "female")[sex], ecog = ph.ecog, loss = wt.loss))
# A competing exit, made up so that the incidence can be checked.
cases$exit <- ifelse(cases$died == 0, "none", ifelse(cases$age %% 3 == 0, "other", "main"))
write.csv(cases, "lung.csv", row.names = FALSE, na = "", quote = FALSE)

oulad <- function(name) read.csv(file.path(Sys.getenv("EDMLAB_DATA"), "oulad", name), na.strings = "")
students <- oulad("studentInfo.csv")
students$row <- seq_len(nrow(students))
enrolments <- merge(merge(students, oulad("studentRegistration.csv")), oulad("courses.csv"))
enrolments <- enrolments[order(enrolments$row), ]
enrolments <- within(enrolments, {
  died <- final_result == "Withdrawn"
  time <- ifelse(died, pmin(date_unregistration, module_presentation_length), module_presentation_length)
})
enrolments <- subset(enrolments, !is.na(time) & (is.na(date_unregistration) | date_unregistration >= 0))

reference <- function(d, group, strata, predictors, horizon) {
  model <- function(right) as.formula(paste("Surv(time, died) ~", paste(right, collapse = "+")))
  within <- sprintf("strata(%s)", strata)
  curves <- survfit(model(group), d)
  at <- summary(curves, times = horizon)
  table <- summary(curves, rmean = horizon)$table
  cox <- function(right, ties) {
    fit <- coxph(model(right), d, ties = ties, model = TRUE, control = coxph.control(eps = 1e-11, toler.chol = 1e-13))
    first <- summary(survfit(fit, newdata = d[complete.cases(d[predictors]), ][1, ]), times = horizon)$surv[1]
    list(estimate = unname(coef(fit)), se = unname(sqrt(diag(vcov(fit)))), logLikelihood = fit$loglik[2],
         proportional = unname(cox.zph(fit)$table[, "chisq"]), concordance = unname(fit$concordance["concordance"]), survival = first)
  }
  quartile <- quantile(curves, 0.2)
  list(
    survival = at$surv, lower = at$lower, upper = at$upper,
    median = unname(c(table[, c("median", "0.95LCL", "0.95UCL")])),
    fifth = unname(c(quartile$quantile, quartile$lower, quartile$upper)),
    restricted = unname(c(table[, c("rmean", "se(rmean)")])),
    logRank = survdiff(model(group), d)$chisq, stratified = survdiff(model(c(group, within)), d)$chisq,
    efron = cox(predictors, "efron"), breslow = cox(predictors, "breslow"), within = cox(c(predictors, within), "efron")
  )
}

# The order of the age bands decides which is the reference.
enrolments$age_band <- factor(enrolments$age_band, c("0-35", "35-55", "55<="))
pairs <- combn(sort(unique(enrolments$code_module)), 2, function(two) {
  pchisq(survdiff(Surv(time, died) ~ code_module, subset(enrolments, code_module %in% two))$chisq, 1, lower.tail = FALSE)
})
competing <- summary(survfit(Surv(time, factor(exit, c("none", "main", "other"))) ~ 1, cases), times = c(100, 365, 800))

jsonlite::write_json(list(
  lung = reference(cases, "sex", "ecog", c("age", "sex", "loss"), 365),
  oulad = reference(enrolments, "code_module", "gender", c("studied_credits", "num_of_prev_attempts", "disability", "age_band"), 100),
  holm = sort(p.adjust(pairs, "holm")),
  incidence = c(competing$pstate[, 2:3], competing$std.err[, 2])
), "reference.json", digits = NA, auto_unbox = TRUE, pretty = TRUE, na = "null")
