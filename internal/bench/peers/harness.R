# Times an R peer. A script sources this file and ends with main(name = function, ...).
# Each function calls need() for its package, reads its data and returns measure(call, quality).

time_budget_seconds <- 3
most_runs <- 200
missing_status <- 3

need <- function(package) {
  if (!suppressMessages(require(package, character.only = TRUE))) quit(status = missing_status)
}

# A file in the task's workspace.
path <- function(name) file.path(commandArgs(TRUE)[2], name)

# A table that the task shared, with categories as factors.
read <- function(name) {
  kinds <- unlist(jsonlite::fromJSON(path(paste0(name, ".json"))))
  classes <- c(number = "numeric", category = "factor", text = "character", date = "Date")[kinds]
  read.csv(path(paste0(name, ".csv")), colClasses = setNames(classes, names(kinds)), na.strings = "", check.names = FALSE)
}

peak_mb <- function() {
  if (!file.exists("/proc/self/status")) return(0)
  as.numeric(gsub("\\D", "", grep("VmHWM", readLines("/proc/self/status"), value = TRUE))) / 1024
}

# The median time of call(), and the quality of its last result.
measure <- function(call, quality = NULL) {
  runs <- c()
  while (sum(runs) < time_budget_seconds && length(runs) < most_runs) {
    start <- Sys.time()
    result <- call()
    runs <- c(runs, as.numeric(Sys.time() - start, units = "secs"))
  }
  list(ms = 1000 * sort(runs)[(length(runs) + 1) %/% 2], peak_mb = peak_mb(),
       quality = if (is.null(quality)) NA else unname(quality(result)))
}

main <- function(...) {
  need("jsonlite")
  cat(toJSON(list(...)[[commandArgs(TRUE)[1]]](), auto_unbox = TRUE, digits = NA), "\n")
}
