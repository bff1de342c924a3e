# Given a folder of arrays, a family and a number of rounds: the least CPU time, and the lowest error.
suppressMessages(library(glmnet))
given <- commandArgs(TRUE)
numbers <- function(name) readBin(file.path(given[1], name), "double", 2e7)
y <- numbers("y")
alphas <- numbers("alphas")
X <- if (file.exists(file.path(given[1], "X"))) {
  matrix(numbers("X"), length(y))
} else {
  sparseMatrix(
    numbers("rows"), numbers("columns"), x = numbers("values"), dims = numbers("shape"), index1 = FALSE
  )
}
folds <- (seq_along(y) - 1) %% 5 + 1
taken <- c()
for (round in 1:as.integer(given[3])) {
  used <- system.time(found <- cv.glmnet(X, y, family = given[2], lambda = alphas, foldid = folds))
  taken <- c(taken, used[1] + used[2])
}
cat(min(taken), min(found$cvm))
