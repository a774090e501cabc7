# The R code of 05-pcr.ipynb. Run it from top to bottom, with this folder as the working directory.

# Regression on the first component ----
bodyfat <- read.csv("data/bodyfat.csv")
names(bodyfat) <- c("triceps", "thigh", "midarm", "bodyfat")
pc <- prcomp(bodyfat[, 1:3])
scores <- data.frame(pc$x, bodyfat = bodyfat$bodyfat)
summary(lm(bodyfat ~ PC1, data = scores))
# prints: 20.19500 0.7497

# One call: pcr ----
library(pls)
pcr_model <- pcr(bodyfat ~ ., data = bodyfat)
summary(pcr_model)
# prints: 78.72 99.97 74.97 78.01 80.14
round(coef(pcr_model, ncomp = 1, intercept = TRUE), 3)
# prints: -15.541 0.425 0.429 0.110

# Standardised predictors ----
scaled_model <- pcr(bodyfat ~ ., data = bodyfat, scale = TRUE)
round(drop(coef(scaled_model, ncomp = 1)) / scaled_model$scale, 3)
# prints: 0.406 0.353 0.280

# Predicting for new rows ----
new <- data.frame(triceps = c(29, 30, 31), thigh = c(55, 58, 57), midarm = c(29, 27, 31))
round(drop(predict(pcr_model, newdata = new, ncomp = 1)), 2)
# prints: 23.56 25.05 25.49
