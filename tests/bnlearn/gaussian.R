# Writes gaussian.csv and gaussian.json in the current folder: Rscript gaussian.R
library(bnlearn)
set.seed(1)
rows <- 300
A <- rnorm(rows, 10, 2); B <- rnorm(rows); C <- 0.3 * A - 0.8 * B + rnorm(rows)
D <- 40 * C + rnorm(rows, 0, 50); E <- 0.6 * B + 0.01 * D + rnorm(rows); F <- rnorm(rows)
table <- signif(data.frame(A, B, C, D, E, F), 5)
write.csv(table, "gaussian.csv", row.names = FALSE, quote = FALSE)

tests <- lapply(0:23, function(i) {
  chosen <- sample(names(table), 2 + i %% 4)
  arguments <- list(x = chosen[1], y = chosen[2], data = table, test = "mi-g")
  if (length(chosen) > 2) arguments$z <- chosen[-(1:2)]
  list(variables = chosen, statistic = unname(do.call(ci.test, arguments)$statistic))
})
graphs <- lapply(seq(0.2, 0.9, length.out = 8), function(density) {
  dag <- empty.graph(names(table))
  arcs(dag) <- arcs(random.graph(sample(names(table)), prob = density))
  list(arcs = unname(arcs(dag)), bic = score(dag, table, type = "bic-g"))
})
jsonlite::write_json(list(bnlearn = format(packageVersion("bnlearn")), tests = tests, graphs = graphs),
                     "gaussian.json", auto_unbox = TRUE, digits = NA)
