# The groups of <twinbench/bindings.h>.
groups <- c(facts = 0L, parameters = 1L, settings = 2L, inputs = 3L, outputs = 4L)

find_library <- function() {
  if (nzchar(Sys.getenv("TWINBENCH_LIBRARY"))) {
    return(Sys.getenv("TWINBENCH_LIBRARY"))
  }
  if (nzchar(Sys.which("twinbench"))) {
    return(system2("twinbench", "--library", stdout = TRUE))
  }
  noted <- system.file("library", package = "twinbench")
  if (!nzchar(noted)) {
    stop("the program twinbench is not on the PATH", call. = FALSE)
  }
  readLines(noted)
}

attach_library <- function() {
  if (!.Call(C_is_attached)) {
    .Call(C_attach, find_library())
  }
}

read_group <- function(exchange, group) {
  .Call(C_read_group, exchange, groups[[group]])
}

as_csv <- function(frame) {
  quoted <- function(text) paste0("\"", gsub("\"", "\"\"", text, fixed = TRUE), "\"")
  cells <- lapply(frame, function(column) {
    text <- if (is.numeric(column)) sprintf("%.17g", column) else quoted(as.character(column))
    ifelse(is.na(column), "NA", text)
  })
  header <- paste(quoted(names(frame)), collapse = ",")
  lines <- c(header, do.call(paste, c(unname(cells), sep = ",")))
  structure(paste0(lines, "\n", collapse = ""), class = "twinbench_table")
}

# Leaves only what the library takes: a table, one string, or numbers in which NA is NaN.
plain <- function(value) {
  if (is.double(value)) {
    value
  } else if (is.list(value) && !is.null(names(value))) {
    as_csv(as.data.frame(value, optional = TRUE))
  } else if (is.factor(value)) {
    as.character(value)
  } else if ((is.integer(value) || is.logical(value)) && anyNA(value)) {
    value + 0
  } else {
    value
  }
}
