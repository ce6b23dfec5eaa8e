decline <- function(reason) {
  stop(errorCondition(reason, class = "twinbench_declined"))
}

unconverged <- function(outputs, reason) {
  structure(outputs, unconverged = reason)
}

# The steps of <twinbench/bindings.h>, in its order. One that gives text did not converge.
steps_of <- function(run, setup) {
  call <- list()
  outputs <- NULL
  list(
    setup = function(exchange, seed) {
      facts <- read_group(exchange, "facts")
      call <<- list(
        implementation = facts$implementation, device = facts$device, seed = 0,
        parameters = read_group(exchange, "parameters"),
        settings = read_group(exchange, "settings"),
        shapes = c(
          .Call(C_read_shapes, exchange, groups[["inputs"]]),
          .Call(C_read_shapes, exchange, groups[["outputs"]])
        )
      )
      call$state <<- if (!is.null(setup)) setup(call)
      NULL
    },
    take = function(exchange, seed) {
      call$inputs <<- read_group(exchange, "inputs")
      NULL
    },
    run = function(exchange, seed) {
      call$seed <<- seed
      outputs <<- run(call)
      attr(outputs, "unconverged")
    },
    give = function(exchange, seed) {
      if (!is.list(outputs)) {
        stop("run must return a named list of outputs")
      }
      outputs <<- lapply(outputs, plain)
      .Call(C_put_all, exchange, outputs)
    },
    inspect = function(exchange, seed) NULL,
    teardown = function(exchange, seed) NULL
  )
}

implement <- function(run, setup = NULL, library = R.version.string) {
  attach_library()
  steps <- steps_of(run, setup)
  # It gives NULL, or a status of <twinbench/plugin.h> with its message.
  take_step <- function(exchange, step, seed) {
    tryCatch(
      {
        shortfall <- steps[[step + 1L]](exchange, seed)
        if (!is.null(shortfall)) list(1L, as.character(shortfall))
      },
      error = function(error) {
        list(if (inherits(error, "twinbench_declined")) 2L else 3L, conditionMessage(error))
      }
    )
  }
  .Call(C_serve, take_step, library)
}
