# Records what FactoMineR, rrcov and missMDA say of some PCAs. Run it from the repository's root.
suppressMessages({library(FactoMineR); library(rrcov); library(missMDA); library(jsonlite)})

table_of <- function(name, columns) read.csv(sprintf("helpers/datasets/data/%s.csv", name))[, columns]
tables <- list(
  decathlon = table_of("decathlon", 2:11),
  usarrests = table_of("usarrests", 2:5),
  octane = table_of("octane", seq(3, 228, by = 5))  # still more columns than rows
)

# The first five rows are held back as new rows.
answers <- function(name, scale) {
  x <- tables[[name]]
  fit <- PCA(x, scale.unit = scale, ncp = 3, ind.sup = 1:5, graph = FALSE)
  classic <- PcaClassic(x[-(1:5), ], k = 2, scale = scale)
  # FactoMineR standardises with the divisor n, and prcomp with n - 1.
  n <- nrow(x) - 5
  squares <- fit$ind.sup$coord[, 1:2]^2
  list(
    table = name, scale = scale, correlations = fit$var$cor,
    contributions = list(variables = fit$var$contrib, rows = fit$ind$contrib),
    cos2 = list(variables = fit$var$cos2, rows = fit$ind$cos2),
    distances = cbind(classic@sd^2, classic@od^2),
    new_distances = cbind(
      squares %*% (1 / fit$eig[1:2, 1]) * (n - 1) / n,
      (fit$ind.sup$dist^2 - rowSums(squares)) * if (scale) (n - 1) / n else 1
    )
  )
}

# Every 17th value, counted down the columns, is hidden.
fillings <- function(name, scale, method) {
  x <- as.matrix(tables[[name]])
  hidden <- seq(1, length(x), by = 17)
  x[hidden] <- NA
  filled <- imputePCA(x, ncp = 2, scale = scale, method = method, threshold = 1e-18, maxiter = 20000)$completeObs
  list(table = name, scale = scale, shrink = method != "EM", values = filled[hidden])
}
options <- expand.grid(
  name = c("decathlon", "octane"), scale = c(FALSE, TRUE), method = c("EM", "Regularized"), stringsAsFactors = FALSE
)

ellipses <- coord.ellipse(data.frame(iris[5], prcomp(iris[1:4])$x[, 1:2]), level.conf = 0.9, npoint = 8)$res
write_json(
  list(
    versions = sapply(c("base", "FactoMineR", "rrcov", "missMDA"), function(p) paste(p, packageVersion(p))),
    fits = unname(Map(answers, rep(names(tables), each = 2), c(FALSE, TRUE))),
    fillings = unname(Map(fillings, options$name, options$scale, options$method)),
    iris_ellipses = lapply(split(ellipses[2:3], ellipses[1]), as.matrix),
    iris_first_scores = prcomp(iris[1:4])$x[1, 1:2]
  ),
  "tests/stats/data/interpretation.json", digits = I(10), auto_unbox = TRUE
)
