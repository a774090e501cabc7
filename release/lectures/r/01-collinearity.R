# The R code of 01-collinearity.ipynb. Run it from top to bottom, with this folder as the working directory.

# Reading a file ----
bodyfat <- read.csv("data/bodyfat.csv")
names(bodyfat) <- c("triceps", "thigh", "midarm", "bodyfat")
predictors <- bodyfat[, 1:3]
dim(bodyfat)
# prints: 20 4

# A strong F and no significant t ----
model <- lm(bodyfat ~ ., data = bodyfat)
summary(model)
# prints: 117.085 4.334 -2.857 -2.186 2.48 0.8014 21.52

# The pairs plot ----
pairs(predictors)
round(cor(predictors), 2)
# prints: 0.92 0.46 0.08

# Variance inflation factors ----
car::vif(model)
# prints: 708.8 564.3 104.6

# The covariance matrix ----
round(cov(predictors), 2)
# prints: 25.23 24.29 1.62
