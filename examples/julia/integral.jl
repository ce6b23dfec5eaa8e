# A Gaussian integral over all of three dimensions, whose value is pi^1.5.
using Twinbench

integrate = Twinbench.load(
    "cubature", "cpu";  # or "cuda"
    expression = "exp(-x1^2 - x2^2 - x3^2)", dimensions = 3, lower = -Inf, upper = Inf, rtol = 1.0e-6,
)
result = integrate()
println(only(result.integral), " with an error of at most ", only(result.error))
println(only(integrate(lower = 0).integral), " over one octant")
