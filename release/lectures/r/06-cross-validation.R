# The R code of 06-cross-validation.ipynb. Run it from top to bottom, with this folder as the working directory.

# Reading the summary ----
library(pls)
bodyfat <- read.csv("data/bodyfat.csv")
set.seed(1)
pcr_model <- pcr(bodyfat ~ ., data = bodyfat, validation = "CV")
summary(pcr_model)
# prints: 5.239 2.636 2.681 2.765 2.624

# The one-standard-error rule ----
selectNcomp(pcr_model, method = "onesigma")
# prints: 1
