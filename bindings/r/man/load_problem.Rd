\name{load_problem}
\alias{load_problem}
\alias{print.twinbench_problem}
\title{Call a Problem as a Function}
\description{
Sets up one implementation of a problem in this process, and returns it as a function. The answer
is neither checked nor timed.
}
\usage{
load_problem(.problem, .implementation = "", ..., plugins = character())

\method{print}{twinbench_problem}(x, ...)
}
\arguments{
\item{.problem}{The name of a problem, as \code{twinbench list} gives it.}
\item{.implementation}{The name of an implementation, such as \code{"cuda"}. The default is
  \code{"cpu"}, or the reference of a problem that has no such one.}
\item{...}{Parameters, settings and input arrays, by name. A data frame or a vector may stand for a
  file, and \code{NA} is a missing value.}
\item{plugins}{Paths of your own plugins. A source file is compiled on first use.}
\item{x}{A loaded problem. Printing it lists its parameters.}
}
\details{
twinbench's library is that in the variable \env{TWINBENCH_LIBRARY}, or else that of the program
\command{twinbench} on the \env{PATH}, or else that of the checkout from which this package was
installed.
}
\value{
A function of \code{seed}, which is 0 by default, and of any values that are to hold for one call
alone. It returns a named list of arrays, whose indices have the order that the problem documents.
It warns if the answer is short of the accuracy asked for.
}
\examples{
if (nzchar(Sys.which("twinbench"))) {
  draw <- load_problem("poisson", "cpu", rate = 30, samples = 1e6)
  mean(draw(seed = 1)$counts)
  mean(draw(seed = 2, rate = 40)$counts)
}
}
