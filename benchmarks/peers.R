# Usage: Rscript peers.R TABLE.csv REPEATS METHOD...  Prints one line of JSON for each method.
# TABLE.csv.types says whether each column is a "factor" or "numeric".
suppressMessages(library(bnlearn))
arguments <- commandArgs(trailingOnly = TRUE)
types <- strsplit(readLines(paste0(arguments[1], ".types")), ",")[[1]]
data <- read.csv(arguments[1], colClasses = types)
invisible(tabu(learning.test[1:50, ]))  # load the code before any timing

bootstrap <- function(data) {
  cluster <- parallel::makeForkCluster(parallel::detectCores())
  on.exit(parallel::stopCluster(cluster))
  averaged.network(boot.strength(data, R = 200, algorithm = "mmhc", cluster = cluster))
}

for (method in arguments[-(1:2)]) {
  seconds <- c()
  while (length(seconds) < as.integer(arguments[2]) && sum(seconds) < 3) {
    started <- Sys.time()
    learned <- suppressWarnings(get(method)(data))
    seconds <- c(seconds, as.numeric(Sys.time() - started, units = "secs"))
  }
  cat(jsonlite::toJSON(list(seconds = min(seconds), arcs = unname(arcs(learned))), auto_unbox = TRUE, digits = NA), "\n")
}
