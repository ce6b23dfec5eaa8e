# twinbench's library. <twinbench/bindings.h> has the contracts.

const Exchange = Ptr{Cvoid}
const FACTS, PARAMETERS, SETTINGS, INPUTS, OUTPUTS, RESULTS = 0:5
const DONE, UNCONVERGED, DECLINED, STEP_ERROR = Int32.(0:3)
const BAD_INPUT = -2

const handle = Ref{Ptr{Cvoid}}(C_NULL)

function find_library()::String
    haskey(ENV, "TWINBENCH_LIBRARY") && return ENV["TWINBENCH_LIBRARY"]
    program = Sys.which("twinbench")
    program === nothing || return readchomp(`$program --library`)
    # The package may lie in a checkout, or in an installation.
    for root in ("../../../build", "../../../..")
        path = normpath(@__DIR__, root, "lib/twinbench/libtwinbench.so")
        isfile(path) && return path
    end
    return error("the program twinbench is not on the PATH")
end

function address(name::Symbol, known::Ref{Ptr{Cvoid}})::Ptr{Cvoid}
    if known[] == C_NULL
        handle[] == C_NULL && (handle[] = dlopen(find_library()))
        known[] = dlsym(handle[], name)
    end
    return known[]
end

"As `@ccall`, for the function whose name is `twinbench_` and this one."
macro library(call::Expr)
    name, arguments... = call.args[1].args
    symbol = QuoteNode(Symbol(:twinbench_, name))
    pointer = Expr(:$, :(address($symbol, $(Ref{Ptr{Cvoid}}(C_NULL)))))
    return esc(:(@ccall $(Expr(:call, pointer, arguments...))::$(call.args[2])))
end

last_message()::String = unsafe_string(@library message()::Cstring)

function checked(status::Int32)::Int32
    status < 0 && throw((status == BAD_INPUT ? ArgumentError : ErrorException)(last_message()))
    return status
end

struct View
    name::Cstring
    text::Cstring
    type::Int32
    rank::Int32
    shape::Ptr{Int64}
    data::Ptr{Cvoid}
    on_device::Int32
end

shape_of(view::View)::Vector{Int} = [unsafe_load(view.shape, axis) for axis in 1:view.rank]

"Calls `action` with each view of a group, while that is the exchange's current one."
function each_view(action::Function, exchange::Exchange, group::Int)::Nothing
    for index in 0:typemax(Int32)
        view = @library view(exchange::Exchange, group::Int32, index::Int32)::Ptr{View}
        view == C_NULL && break
        action(unsafe_load(view))
    end
    return nothing
end
