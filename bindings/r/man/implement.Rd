\name{implement}
\alias{implement}
\alias{decline}
\alias{unconverged}
\title{Write an Implementation as One Function}
\description{
Lets twinbench check and time a function. Call it at the end of a script that a \file{plugin.yaml}
names with \code{command: [Rscript, FILE]}.
}
\usage{
implement(run, setup = NULL, library = R.version.string)

decline(reason)

unconverged(outputs, reason)
}
\arguments{
\item{run}{A function that does the whole job and returns a named list of outputs. It is given a
  list with \code{parameters}, \code{settings}, \code{inputs}, \code{shapes}, \code{seed} and
  \code{state}. The seed may be as large as \eqn{2^{53}}{2^53}.}
\item{setup}{A function that is called once with that list, without the inputs, and is timed apart.
  What it returns is the \code{state}. It may call \code{decline} to skip the case.}
\item{library}{Text that is recorded with each case.}
\item{outputs}{What \code{run} would have returned.}
\item{reason}{Why the case is skipped, or why the outputs are short of the accuracy asked for.}
}
\value{
\code{implement} ends the process when twinbench has done with it. \code{unconverged} gives a value
for \code{run} to return.
}
\examples{
\dontrun{
implement(function(call) {
  set.seed(call$seed \%\% 2^31)
  list(counts = rpois(call$shapes$counts, call$parameters$rate))
})
}
}
