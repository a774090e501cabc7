# The R code of 09-messy-data.ipynb. Run it from top to bottom, with this folder as the working directory.

# The outlier map ----
spectra <- read.csv("data/octane.csv", row.names = "sample")[, -1]
distances <- function(pca, rows, k) {
  z <- predict(pca, rows)[, 1:k, drop = FALSE]
  centred <- scale(rows, pca$center, pca$scale)
  data.frame(T2 = colSums(t(z^2) / pca$sdev[1:k]^2), Q = rowSums(centred^2) - rowSums(z^2))
}
everything <- prcomp(spectra)
100 * summary(everything)$importance[2, 1:2]
# prints: 92.3 6.1
plot(distances(everything, spectra, 2))

# A robust fit ----
from_median <- rowSums(sweep(spectra, 2, sapply(spectra, median))^2)
core <- order(from_median)[1:29]
rest <- distances(prcomp(spectra[core, ]), spectra[-core, ], 2)
sort(as.integer(rownames(rest)[order(-rest$Q)[1:6]]))
# prints: 25 26 36 37 38 39

# Imputation by reconstruction ----
air <- as.matrix(read.csv("data/airquality.csv")[, 1:4])
gaps <- is.na(air)
air[gaps] <- colMeans(air, na.rm = TRUE)[col(air)[gaps]]
for (step in 1:100) {
  pca <- prcomp(air, scale. = TRUE)
  rebuilt <- t(pca$rotation[, 1] %o% pca$x[, 1] * pca$scale + pca$center)
  air[gaps] <- rebuilt[gaps]
}
c(cor(air[, "Ozone"], air[, "Temp"]), min(air[, "Ozone"]))
# prints: 0.73 -34

# The correlation circle ----
athletes <- read.csv("data/decathlon.csv", row.names = "Athlete", check.names = FALSE)
events <- athletes[athletes$Competition == "OlympicG", 1:10]
pca <- prcomp(events, scale. = TRUE)
correlations <- cor(events, pca$x)
rowSums(correlations[c("100m", "Pole.vault"), 1:2]^2)
# prints: 0.70 0.14

# Parallel analysis ----
set.seed(1)
shuffled <- replicate(1000, prcomp(apply(events, 2, sample), scale. = TRUE)$sdev^2)
round(rbind(observed = pca$sdev^2, limit = apply(shuffled, 1, quantile, 0.95))[, 1:3], 2)
# prints: 3.54 1.97 1.42
