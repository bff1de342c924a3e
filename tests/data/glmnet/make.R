# Rscript make.R, in this folder, writes the made-up rows and glmnet's answers for them.
suppressMessages(library(glmnet))
set.seed(1)
n <- 120
Z <- matrix(rnorm(n * 6), n) + 0.6 * rnorm(n)
X <- round(sweep(Z + 0.5, 2, c(1, 2, 0.5, 1, 3, 1), "*"), 3)
colnames(X) <- paste0("x", 1:6)
eta <- Z[, 1] - 0.7 * Z[, 2] + 0.3 * Z[, 3]
rows <- data.frame(
  X, squared = round(3 * eta + 2 * rnorm(n), 3), logistic = rbinom(n, 1, plogis(1.5 * eta)),
  poisson = rpois(n, exp(0.5 + 0.6 * eta)), weight = round(runif(n, 0.2, 3), 2),
  offset = round(rnorm(n, 0, 0.3), 2), fold = sample(1:4, n, TRUE, 1:4)
)
write.csv(rows, "rows.csv", row.names = FALSE)

families <- c(squared = "gaussian", logistic = "binomial", poisson = "poisson")
listed <- function(values) sprintf("[%s]", paste(sprintf("%.12g", values), collapse = ", "))
fits <- curves <- c()
for (loss in names(families)) for (alpha in c(1, 0.4, 0)) for (kind in 1:3) {
  weighted <- kind > 1
  factors <- if (weighted) c(1, 0.5, 2, 0, 1, 3) else rep(1, 6)
  given <- list(
    X, rows[[loss]], family = families[[loss]], alpha = alpha, penalty.factor = factors,
    intercept = kind < 3, thresh = 1e-22, maxit = 1e7
  )
  if (weighted) given <- c(given, list(weights = rows$weight, offset = rows$offset))
  head <- sprintf(
    '{"loss": "%s", "alpha": %g, "weighted": %s, "intercept": %s, "penalty.factor": %s',
    loss, alpha, tolower(weighted), tolower(kind < 3), listed(factors)
  )
  found <- coef(do.call(glmnet, c(given, lambda = 0.06)))[, 1]
  fits <- c(fits, sprintf('%s, "lambda": 0.06, "coef": %s}', head, listed(found)))
  if (alpha > 0 && kind < 3) {
    more <- list(lambda = c(0.4, 0.2, 0.1, 0.05, 0.02, 0.01), foldid = rows$fold)
    found <- do.call(cv.glmnet, c(given, more))
    curves <- c(curves, sprintf(
      '%s, "lambda": %s, "cvm": %s, "cvsd": %s, "lambda.1se": %g}',
      head, listed(found$lambda), listed(found$cvm), listed(found$cvsd), found$lambda.1se
    ))
  }
}
joined <- function(cases) paste(cases, collapse = ",\n")
writeLines(sprintf('{"fits": [\n%s\n], "curves": [\n%s\n]}', joined(fits), joined(curves)), "fits.json")
