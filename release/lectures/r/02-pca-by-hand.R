# The R code of 02-pca-by-hand.ipynb. Run it from top to bottom, with this folder as the working directory.

# The worked example ----
S <- matrix(c(5, 2, 2, 2), nrow = 2)
eigen(S)$values
# prints: 6 1
points <- MASS::mvrnorm(60, mu = c(0, 0), Sigma = S, empirical = TRUE)
prcomp(points)
# prints: 2.44949 1.00000

# PCA in numpy, step by step ----
bodyfat <- read.csv("data/bodyfat.csv")
pca <- prcomp(bodyfat[, 1:3])
pca
# prints: 7.2046011 3.7432587 0.1330841
