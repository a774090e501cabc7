# The R code of 03-prcomp.ipynb. Run it from top to bottom, with this folder as the working directory.

# Reading the output of prcomp ----
S <- matrix(c(5, 2, 2, 2), nrow = 2)
points <- MASS::mvrnorm(60, mu = c(0, 0), Sigma = S, empirical = TRUE)
prcomp(points)
# prints: 2.44949 1.00000
summary(prcomp(points))
# prints: 0.8571 0.1429

bodyfat <- read.csv("data/bodyfat.csv")
names(bodyfat) <- c("triceps", "thigh", "midarm", "bodyfat")
pca <- prcomp(bodyfat[, 1:3])

pca
# prints: 7.2046011 3.7432587 0.1330841
summary(pca)
# prints: 0.7872 0.2125 0.9997

# When to standardise ----
scaled <- prcomp(bodyfat[, 1:3], scale = TRUE)
round(abs(scaled$rotation[, 1]), 2)
# prints: 0.69 0.63 0.35

# Projecting new rows ----
newcomers <- data.frame(triceps = c(33, 31.5, 34), thigh = c(59, 56, 61.5), midarm = c(29.5, 32, 27.5))
round(abs(predict(pca, newdata = newcomers)[, 1]), 2)
# prints: 11.14 8.45 13.22

# One analysis, five programs ----
prcomp(iris[, 1:4], scale = TRUE)
# prints: 1.7083611 0.9560494 0.3830886 0.1439265
