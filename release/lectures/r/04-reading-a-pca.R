# The R code of 04-reading-a-pca.ipynb. Run it from top to bottom, with this folder as the working directory.

# Three data sets ----
bodyfat <- read.csv("data/bodyfat.csv")
names(bodyfat) <- c("triceps", "thigh", "midarm", "bodyfat")
body_pca <- prcomp(bodyfat[, 1:3])
iris_pca <- prcomp(iris[, 1:4], scale = TRUE)

# The score plot ----
plot(iris_pca$x[, 1:2], col = iris$Species, asp = 1)

# The loadings plot ----
barplot(t(iris_pca$rotation[, 1:2]), beside = TRUE)

# The scree plot ----
screeplot(iris_pca)  # draws the variances themselves, not their shares
round(cumsum(iris_pca$sdev^2) / sum(iris_pca$sdev^2), 3)
# prints: 0.730 0.958 0.995

# The biplot ----
biplot(iris_pca, scale = 0)

# Angles and correlations ----
biplot(iris_pca)  # scale = 1 is R's default

# Reconstruction ----
walked <- iris_pca$x[1, 1:2] %*% t(iris_pca$rotation[, 1:2])
round(walked * iris_pca$scale + iris_pca$center, 2)
# prints: 5.02 3.51 1.47 0.25
