# Record R's answers for test_against_r.py. Run from the repository's root: Rscript tests/stats/record.R
suppressMessages({library(pls); library(glmnet); library(car); library(jsonlite)})
options(warn = -1, width = 80, useFancyQuotes = FALSE)
folder <- "tests/stats/data"

simulate <- function(n, p) {
  common <- matrix(rnorm(n * 3), n) %*% matrix(rnorm(3 * p), 3)
  x <- sweep(common + matrix(rnorm(n * p), n), 2, exp(rnorm(p)), "*") + 10
  signif(data.frame(y = drop(scale(x[, 1:4]) %*% c(3, -2, 1, 1)) + rnorm(n) + 20, x), 5)
}
set.seed(2024)
wide <- simulate(17, 40)
tall <- simulate(83, 6)
messy <- setNames(simulate(30, 4), c("crop yield", "soil.ph", "rain (mm)", "sun", "plot-size"))
messy$variety <- sample(c("late", "early", "middle"), 30, replace = TRUE)
messy$sun[c(3, 17)] <- NA
messy$`crop yield`[8] <- NA
for (name in c("wide", "tall", "messy")) {
  write.csv(get(name), file.path(folder, paste0(name, ".csv")), row.names = FALSE)
}

read <- function(name) {
  path <- file.path(c(folder, "helpers/datasets/data"), paste0(name, ".csv"))
  read.csv(path[file.exists(path)], check.names = FALSE, stringsAsFactors = TRUE)
}
responses <- c(bodyfat = "bodyfat", mtcars = "mpg", longley = "Employed", wide = "y", tall = "y", gasoline = "octane")
predictors <- function(name) as.matrix(read(name)[names(read(name)) != responses[name]])
printed <- function(result) capture.output(print(result))

answers <- file(file.path(folder, "answers.jsonl"), "w")
write_line <- function(line) writeLines(toJSON(line, auto_unbox = TRUE, digits = I(11), null = "null"), answers)
record <- function(call, data, args, expect) write_line(list(call = call, data = data, args = args, expect = expect))
versions <- lapply(c(R = "base", pls = "pls", glmnet = "glmnet", car = "car"), function(p) format(packageVersion(p)))
write_line(c(format = 1, versions))

for (seed in c(0, 1, -7, 2147483647)) for (size in list(c(20, 10), c(33, 4), c(70000, 10000))) {
  set.seed(seed)
  segments <- cvsegments(size[1], size[2])
  first <- lapply(unname(segments[1:4]), function(rows) rows - 1)
  record("cvsegments", NULL, list(n = size[1], k = size[2], seed = seed), list(first = first))
}

record_prcomp <- function(name, center = TRUE, scale = FALSE, rank = NULL) {
  x <- predictors(name)
  fit <- prcomp(x, center = center, scale. = scale, rank. = rank)
  signs <- apply(fit$rotation, 2, function(v) sign(v[which.max(abs(v))]))
  fit$rotation <- sweep(fit$rotation, 2, signs, "*")
  expect <- list(sdev = fit$sdev, rotation = fit$rotation, predict = predict(fit, x[1:3, ] * 1.1))
  if (nrow(x) > ncol(x)) expect$print <- printed(fit)  # wide data's last sdev is rounding error
  expect$summary <- printed(summary(fit))
  record("prcomp", name, list(center = center, scale = scale, rank = rank), expect)
}
for (name in c("bodyfat", "mtcars", "longley", "tall")) {
  for (scale in c(FALSE, TRUE)) record_prcomp(name, scale = scale)
  record("vif", name, NULL, list(vif = unname(vif(lm(read(name)[[responses[name]]] ~ ., data.frame(predictors(name)))))))
}
for (scale in c(FALSE, TRUE)) {
  record_prcomp("mtcars", center = FALSE, scale = scale, rank = 4)
  record_prcomp("wide", scale = scale, rank = 3)
}
record_prcomp("gasoline", rank = 2)

formulas <- list(
  bodyfat = c("bodyfat ~ .", "bodyfat ~ . - thigh.circumference", "bodyfat ~ 1", "bodyfat ~ . - 1"),
  longley = c("Employed ~ .", "Employed ~ Year + I(Year^2)", "log(Employed) ~ log(GNP) + scale(Year)"),
  mtcars = c(
    "mpg ~ .", "mpg ~ wt", "mpg ~ wt * hp", "mpg ~ wt:hp + qsec", "mpg ~ (wt + hp + qsec)^2", "mpg ~ 0 + wt",
    "mpg ~ wt + factor(cyl)", "mpg ~ factor(cyl) * wt", "I(1/mpg) ~ sqrt(disp) + I(hp/wt)", "mpg ~ . - cyl - disp + cyl"
  ),
  tall = "y ~ .",
  wide = "y ~ X1 + X2 + X3 + X4 + X5 + X6 + X7 + X8 + X9 + X10 + X11 + X12",
  messy = c("`crop yield` ~ .", "`crop yield` ~ soil.ph + `rain (mm)`", "`crop yield` ~ sun * variety",
            "`crop yield` ~ 0 + variety + sun", "`crop yield` ~ . - sun - variety")
)
for (name in names(formulas)) for (formula in formulas[[name]]) {
  fit <- lm(as.formula(formula), read(name))
  names(fit$coefficients) <- gsub("`", "", names(fit$coefficients))
  record("lm", name, list(formula = formula), list(
    names = I(names(coef(fit))), coefficients = unname(coef(summary(fit))), sigma = sigma(fit),
    predict = unname(predict(fit, read(name)[c(5, 1), ])), print = printed(fit), summary = printed(summary(fit))
  ))
}

record_components <- function(call, name, formula = paste(responses[name], "~ ."), seed = 1, ...) {
  args <- list(...)
  set.seed(seed)
  fit <- do.call(call, c(list(as.formula(formula), data = read(name)), args))
  if (is.list(args$segments)) args$segments <- lapply(args$segments, function(rows) rows - 1)
  slopes <- drop(coef(fit, 2)) / if (is.null(fit$scale)) 1 else fit$scale
  shuffled <- sapply(c(0.01, 0.05, 0.1, 0.2, 0.3, 0.4), function(level) {
    set.seed(seed)
    selectNcomp(fit, "randomization", nperm = 99, alpha = level)
  })
  record(call, name, c(list(formula = formula, seed = seed), args), list(
    coef = unname(c(coef(fit, 2, intercept = TRUE)[1], slopes)), rmsep = unname(drop(RMSEP(fit)$val)),
    explvar = unname(c(explvar(fit))), scores = unname(fit$scores[1:3, 1:2]),
    predict = c(predict(fit, read(name)[c(5, 1), ], ncomp = 2)), onesigma = selectNcomp(fit, "onesigma"),
    randomization = shuffled, summary = capture.output(summary(fit))
  ))
}
for (call in c("pcr", "plsr")) {
  for (scale in c(FALSE, TRUE)) {
    for (name in c("bodyfat", "mtcars", "longley", "tall")) {
      record_components(call, name, scale = scale, validation = "CV", segments = 7, seed = 42)
    }
    record_components(call, "wide", scale = scale, validation = "LOO", ncomp = 8)
    record_components(call, "wide", scale = scale, validation = "CV", segments = 3, seed = 5)
    record_components(call, "mtcars", scale = scale, validation = "CV", segments = list(1:5, 6:20, 32:21))
  }
  record_components(call, "bodyfat", validation = "CV")
  record_components(call, "gasoline", validation = "LOO", ncomp = 20)
  record_components(call, "messy", "`crop yield` ~ .", validation = "CV", seed = 3)
  record_components(call, "messy", "`crop yield` ~ . - variety", validation = "LOO", scale = TRUE)
  record_components(call, "mtcars", "log(mpg) ~ wt * hp + I(qsec^2)", validation = "CV", scale = TRUE, seed = 9)
}

# Without `thresh`, R is made to converge.
record_glmnet <- function(call, name, alpha, lambdas = NULL, thresh = NULL, seed = NULL, ...) {
  x <- predictors(name)
  set.seed(seed)
  fit <- do.call(sub("_", ".", call), list(
    x, read(name)[[responses[name]]], alpha = alpha, lambda = lambdas, maxit = 1e9,
    thresh = if (is.null(thresh)) 1e-22 else thresh, ...
  ))
  between <- unname(quantile(fit$lambda, 0.437))
  expect <- list(
    lambdas = I(fit$lambda), between = between, coef = as.vector(coef(fit, s = between)),
    predict = as.vector(predict(fit, x[c(5, 1), ], s = between))
  )
  fit$call <- quote(call())
  if (call == "cv_glmnet" || name == "bodyfat") expect$print <- printed(fit)
  args <- list(alpha = alpha, lambdas = lambdas, thresh = thresh, ...)
  if (call == "cv_glmnet") {
    args$seed <- seed
    expect <- c(expect, list(cvm = fit$cvm, cvsd = fit$cvsd, chosen = c(fit$lambda.min, fit$lambda.1se)))
  }
  record(call, name, args, expect)
}
for (alpha in c(0, 0.3, 1)) {
  for (name in c("bodyfat", "mtcars", "longley", "wide", "tall")) {
    record_glmnet("glmnet", name, alpha)
    record_glmnet("glmnet", name, alpha, c(0.05, 2, 0.5), thresh = 1e-7)
    record_glmnet("cv_glmnet", name, alpha, seed = 11, nfolds = 5)
  }
  record_glmnet("glmnet", "gasoline", alpha, c(1, 0.3, 0.1, 0.03))
  record_glmnet("glmnet", "bodyfat", alpha, thresh = 1e-7)
  record_glmnet("cv_glmnet", "bodyfat", alpha, 10^seq(2, -2, by = -0.1), seed = 8)
  record_glmnet("cv_glmnet", "bodyfat", alpha, 10^seq(2, -2, by = -0.1), thresh = 1e-7, seed = 2)
  record_glmnet("cv_glmnet", "mtcars", alpha, 2^(3:-6), foldid = rep(1:4, c(4, 12, 7, 9)))
}
record_glmnet("glmnet", "mtcars", 1, c(1, 0.1, 0))
close(answers)
