# The R code of 08-spectra.ipynb. Run it from top to bottom, with this folder as the working directory.

# Put the test set aside ----
library(pls)
gasoline <- read.csv("data/gasoline.csv")
set.seed(1)
held_out <- cvsegments(60, 4)[[1]]
test <- gasoline[held_out, ]
train <- gasoline[-held_out, ]
set.seed(1)
segments <- cvsegments(45, 5)
range(train$octane)
# prints: 83.4 89.6

# Partial least squares ----
pls_fit <- plsr(octane ~ ., data = train, ncomp = 10, validation = "CV", segments = segments)
RMSEP(pls_fit, estimate = "CV", ncomp = 1:3)
# prints: 1.42 0.53 0.29

# Four methods, one test ----
pcr_fit <- pcr(octane ~ ., data = train, ncomp = 10, scale = TRUE, validation = "CV", segments = segments)
pcr_errors <- drop(predict(pcr_fit, test, ncomp = 8)) - test$octane
sqrt(mean(pcr_errors^2))
# prints: 0.209

library(glmnet)
X <- as.matrix(train[, -1])
foldid <- integer(45)
for (fold in 1:5) foldid[segments[[fold]]] <- fold
ridge_fit <- cv.glmnet(X, train$octane, alpha = 0, lambda = 10^seq(2, -1, by = -0.25),
                       foldid = foldid, thresh = 1e-9)
ridge_errors <- drop(predict(ridge_fit, as.matrix(test[, -1]), s = "lambda.min")) - test$octane
sqrt(mean(ridge_errors^2))
# prints: 0.20

lasso_fit <- cv.glmnet(X, train$octane, alpha = 1, lambda = 0.08 / 2^(0:4), foldid = foldid)
lasso_fit$lambda.min
# prints: 0.01

# Is the difference real? ----
t.test(pcr_errors^2, ridge_errors^2, paired = TRUE)$statistic
# prints: 0.4
