# Record R's answers for test_options.py. Run from the repository's root: Rscript tests/stats/record_options.R
suppressMessages({library(pls); library(glmnet); library(car); library(jsonlite)})
options(warn = -1, width = 80, useFancyQuotes = FALSE)
folder <- "tests/stats/data"
read <- function(name) {
  if (name == "cars") return(cars_of_all_kinds())
  read.csv(file.path(folder, paste0(name, ".csv")), check.names = FALSE, stringsAsFactors = TRUE)
}
# As in tables.py.
cars_of_all_kinds <- function() {
  cars <- read("mtcars")
  cars$heavy <- cars$wt > 3.3
  cars$gears <- ordered(cars$gear, c(5, 3, 4), c("five", "three", "four"))
  cars$box <- factor(cars$am, c(1, 0), c("manual", "automatic"))
  cars$w <- replace(cars$carb / 2, c(4, 9), c(0, NA))
  cars$drat[c(2, 20)] <- NA
  cars
}
answers <- file(file.path(folder, "options.jsonl"), "w")
record <- function(call, data, args, expect) {
  line <- list(call = call, data = data, args = args, expect = expect)
  writeLines(toJSON(line, auto_unbox = TRUE, digits = I(10), null = "null"), answers)
}

record_lm <- function(name, formula, weights = NULL) {
  data <- read(name)
  fit <- do.call(lm, list(as.formula(formula), data, weights = if (!is.null(weights)) data[[weights]]))
  new <- data[c(7, 1), ]
  found <- na.omit(coef(fit))
  expect <- list(
    names = I(names(found)), coefficients = unname(coef(summary(fit))), criteria = c(AIC(fit), BIC(fit)),
    confidence = unname(predict(fit, new, interval = "confidence", level = 0.9)),
    prediction = unname(predict(fit, new, interval = "prediction", weights = c(1, 3))),
    r_squared = c(summary(fit)$r.squared, summary(fit)$adj.r.squared)
  )
  expect$vif <- tryCatch(unname(suppressMessages(vif(fit))), error = function(error) NULL)
  if (!is.null(weights)) expect$summary <- capture.output(print(summary(fit)))
  record("lm", name, list(formula = formula, weights = weights), expect)
}
for (right in c(
  "wt", "hp:heavy", "0 + heavy", "wt * heavy", "0 + wt + hp + disp", "0 + wt + box + heavy", "0 + hp:box + heavy",
  "gears", "0 + gears", "wt * gears", "ordered(carb)", "factor(gears) + wt", "as.factor(cyl) + wt", "factor(box)",
  "box:heavy", "box/wt", "wt/box", "box + box:heavy", "wt:box + wt:heavy", "hp:wt + wt:box", "(box + heavy) : (wt + hp)",
  "factor(cyl) * gears", "box + gears:box", "(wt + hp * box)^2", "(wt + hp + qsec)**3 - wt:hp", "wt + (hp - 1)",
  "(0 + box) * wt", "wt + -1", "-hp + wt", "wt - 0", "wt^2", "mpg + wt", "I((wt > 3) + (hp > 120))", "0 + I(heavy)",
  "I(heavy + heavy)", "(wt > 3) + hp", "I(-wt^2)", "log(hp, 2) + log(wt, base = 10)", "scale(wt) * drat",
  "scale(wt, scale = FALSE) + scale(hp, center = FALSE) + drat", "poly(wt, 3)", "poly(wt, 1) + hp",
  "poly(wt, 2) + drat", "poly(hp, degree = 2) * box", "poly(wt, 2, raw = TRUE) + hp", "poly(log(hp), 2):heavy",
  "hp + wt - drat"
)) record_lm("cars", paste("mpg ~", right))
for (formula in c("mpg ~ wt + hp", "mpg ~ 0 + wt + hp", "log(mpg) ~ scale(wt) + factor(cyl) + drat", "mpg ~ 1")) {
  for (weights in c("carb", "w")) record_lm("cars", formula, weights)
}
for (formula in c("heavy ~ hp + qsec", "I(mpg > 20) ~ wt", "scale(mpg) ~ drat")) record_lm("cars", formula)
record_lm("duncan", "prestige ~ income + education + type")
record_lm("duncan", "prestige ~ income * type")
record_lm("airquality", "Ozone ~ scale(Wind) + scale(Temp)")
record_lm("airquality", "log(Ozone) ~ poly(Temp, 2) + scale(Solar.R) + factor(Month)")
record_lm("longley", "Employed ~ poly(Year, 5)")

record_test_set <- function(call, name, formula, scale) {
  data <- read(name)
  test <- seq_len(nrow(data)) %% 4 == 0
  fit <- do.call(call, list(as.formula(formula), data = data[!test, ], ncomp = 3, scale = scale))
  expect <- list(rmsep = c(RMSEP(fit, newdata = data[test, ])$val))
  record(call, name, list(formula = formula, ncomp = 3, scale = scale), expect)
}
for (call in c("pcr", "plsr")) for (scale in c(FALSE, TRUE)) {
  record_test_set(call, "wide", "y ~ .", scale)
  record_test_set(call, "airquality", "Ozone ~ .", scale)
  record_test_set(call, "cars", "log(mpg) ~ gears + qsec:heavy + drat + box:heavy", scale)
}

# Without `thresh`, R is made to converge.
responses <- c(mtcars = "mpg", longley = "Employed", wide = "y", tall = "y")
record_glmnet <- function(name, ...) {
  data <- read(name)
  x <- as.matrix(data[names(data) != responses[name]])
  args <- list(...)
  in_r <- setNames(args, sub("lambdas", "lambda", gsub("_", ".", names(args))))
  set.seed(1)
  fit <- do.call(cv.glmnet, modifyList(list(x = x, y = data[[responses[name]]], thresh = 1e-22, maxit = 1e9), in_r))
  some <- unique(round(seq(1, length(fit$lambda), length.out = 5)))
  record("cv_glmnet", name, args, list(
    count = length(fit$lambda), positions = some - 1, lambdas = fit$lambda[some], cvm = fit$cvm[some],
    cvsd = fit$cvsd[some], chosen = c(fit$lambda.min, fit$lambda.1se),
    coef = unname(as.matrix(coef(fit$glmnet.fit))[, some])
  ))
}
for (name in c("mtcars", "wide", "tall")) for (alpha in c(0, 0.4, 1)) {
  n <- nrow(read(name))
  p <- ncol(read(name)) - 1
  weights <- replace(seq_len(n) %% 4 + 0.5, 3, 0)
  factors <- replace(seq_len(p) %% 3 + 0.5, c(2, 5), c(0, Inf))
  cv <- function(...) record_glmnet(name, alpha = alpha, nfolds = 4, ...)
  cv(nlambda = 12, weights = weights)
  cv(nlambda = 12, standardize = FALSE)
  cv(nlambda = 12, intercept = FALSE)
  cv(nlambda = 12, penalty_factor = factors)
  cv(nlambda = 7, lambda_min_ratio = 0.2)
  cv(lambdas = c(20, 3, 0.5), weights = weights, standardize = FALSE, intercept = FALSE, penalty_factor = factors)
  cv(nlambda = 8, weights = weights, standardize = FALSE, penalty_factor = factors, thresh = 1e-7)
}
record_glmnet("longley", alpha = 0.5, nlambda = 10, weights = 1:16)
record_glmnet("mtcars", alpha = 0, nlambda = 10, lambda_min_ratio = 1e-9)
record_glmnet("longley", alpha = 0.5)
record_glmnet("longley", alpha = 0.5, thresh = 1e-7)
close(answers)
