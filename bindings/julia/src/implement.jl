"Thrown by `setup`: the case is skipped, with this reason."
struct Declined <: Exception
    reason::String
end

"Returned by `run`: the outputs are valid, but short of the accuracy asked for."
struct Unconverged
    outputs::Any
    reason::String
end

mutable struct Served
    run::Function
    setup::Function
    call::NamedTuple
    outputs::Any
    held::Vector{Any}
end

const served = Ref{Served}()
const STEP_SETUP, STEP_TAKE, STEP_RUN, STEP_GIVE = 0:3

function first_call(exchange::Exchange)::NamedTuple
    facts = read_group(exchange, FACTS)
    shapes = [read_group(view -> Tuple(shape_of(view)), exchange, group) for group in (INPUTS, OUTPUTS)]
    return (;
        facts.implementation, facts.device, shapes = merge(shapes...), seed = 0,
        parameters = read_group(exchange, PARAMETERS), settings = read_group(exchange, SETTINGS),
    )
end

"Gives why the outputs did not converge, if they did not."
function advance(own::Served, exchange::Exchange, step::Int32, seed::Int)::Union{Nothing, String}
    if step == STEP_SETUP
        call = first_call(exchange)
        own.call = (; call..., state = own.setup(call), inputs = (;))
    elseif step == STEP_TAKE
        own.call = merge(own.call, (; inputs = read_group(exchange, INPUTS)))
    elseif step == STEP_RUN
        own.call.seed == seed || (own.call = merge(own.call, (; seed)))
        result = own.run(own.call)
        own.outputs = result isa Unconverged ? result.outputs : result
        result isa Unconverged && return result.reason
    elseif step == STEP_GIVE
        own.outputs isa Union{NamedTuple, AbstractDict} ||
            error("run must return a named tuple of outputs, not $(typeof(own.outputs))")
        own.held = put_all(exchange, own.outputs)
    end
    return nothing
end

"No exception may pass through the library."
function take_step(exchange::Exchange, step::Int32, seed::UInt64)::Int32
    status, message = try
        shortfall = Base.invokelatest(advance, served[], exchange, step, Int(seed))
        shortfall === nothing && return DONE
        UNCONVERGED, shortfall
    catch error
        error isa Declined ? (DECLINED, error.reason) : (STEP_ERROR, sprint(showerror, error))
    end
    @library say(exchange::Exchange, replace(message, '\0' => ' ')::Cstring)::Cvoid
    return status
end

"""
    implement(run; setup=call -> nothing, library="Julia \$VERSION")

Let twinbench check and time `run`. Call it at the end of a script that a plugin.yaml names with
`command: [julia, FILE]`. It ends the process when twinbench has done with it.

`run(call)` does the whole job and returns a named tuple of outputs, or `Unconverged`. `call` has
`parameters`, `settings`, `inputs`, `shapes`, `seed` and `state`. The state is what `setup(call)`
returned, which is called once without the inputs, and may throw `Declined`. `library` is recorded
with each case.
"""
function implement(
        run::Function; setup::Function = call -> nothing, library::AbstractString = "Julia $VERSION",
    )::Nothing
    served[] = Served(run, setup, (;), nothing, Any[])
    step = @cfunction(take_step, Int32, (Exchange, Int32, UInt64))
    checked(@library serve(step::Ptr{Cvoid}, library::Cstring)::Int32)
    return nothing
end
