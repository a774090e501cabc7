# The R code of 07-ridge.ipynb. Run it from top to bottom, with this folder as the working directory.

# One λ, three libraries ----
library(glmnet)
bodyfat <- read.csv("data/bodyfat.csv")
predictors <- as.matrix(bodyfat[, 1:3])
outcome <- bodyfat$bodyfat
fit <- glmnet(predictors, outcome, alpha = 0, lambda = 10^-1.2, thresh = 1e-20)
round(coef(fit), 3)
# prints: -5.025 0.632 0.306 -0.233

# When R stops early (optional) ----
coef(glmnet(predictors, outcome, alpha = 0, lambda = 10^-1.2))
# prints: -4.6532088 0.6433295 0.2965686 -0.2391984

# Choosing λ ----
lambdas <- 10^seq(2, -2, by = -.1)
set.seed(1)
ridge_cv <- cv.glmnet(predictors, outcome, alpha = 0, lambda = lambdas, grouped = FALSE)
round(c(ridge_cv$lambda.min, ridge_cv$lambda.1se), 3)
# prints: 0.794 5.012
