# R's side of stats_speed.py: Rscript stats_speed.R TASK FILE ROWS REPEATS
# Without arguments, names R and its BLAS. Otherwise prints the best CPU time,
# and a figure from the result that Python must match.
suppressMessages({library(pls); library(glmnet)})
args <- commandArgs(trailingOnly = TRUE)
if (length(args) == 0) {
  cat(R.version.string, "with", sessionInfo()$BLAS, "\n")
  quit()
}
values <- matrix(readBin(args[2], "double", file.size(args[2]) / 8), as.integer(args[3]), byrow = TRUE)
y <- values[, 1]
x <- values[, -1]
spectra <- data.frame(y = y, x = I(x))  # one matrix column, which is pls's quickest form

least_error <- function(...) {
  set.seed(1)
  min(suppressWarnings(cv.glmnet(x, y, ...))$cvm)
}
task <- switch(args[1],
  pcr = function() RMSEP(pcr(y ~ x, data = spectra, ncomp = 20, validation = "LOO"))$val[1, 1, 21],
  prcomp = function() prcomp(x)$sdev[1],
  ridge = function() least_error(alpha = 0),
  lasso = function() least_error(),
  converged_lasso = function() least_error(thresh = 1e-14, maxit = 1e9),
  converged_net = function() least_error(alpha = 0.5, thresh = 1e-14, maxit = 1e9)
)
figure <- task()
times <- replicate(as.integer(args[4]), system.time(task()))
cat(min(times["user.self", ] + times["sys.self", ]), format(figure, digits = 15), "\n")
