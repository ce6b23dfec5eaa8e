"""
Calls any problem of the twinbench harness as a function, with [`load`](@ref), and lets a function be
checked and timed as an implementation of one, with [`implement`](@ref).
"""
module Twinbench

using Libdl: dlopen, dlsym

include("library.jl")
include("values.jl")
include("load.jl")
include("implement.jl")

end
