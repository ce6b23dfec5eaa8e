"One implementation of a problem, set up in this process. Showing it lists its parameters."
mutable struct Loaded <: Function
    exchange::Exchange
    turn::ReentrantLock
end

"""
    load(problem, implementation=""; plugins=[], values...)

Set up an implementation of any problem in this process, and return it as a function.

The implementation is `"cpu"` by default, or the reference of a problem that has no such one.
`values` are its parameters, settings and input arrays. A table or a vector may stand for a file,
and `missing` is a missing value. `plugins` are paths, and a source file is compiled on first use.

The function takes `seed`, which is 0 by default, and any values that are to hold for that call
alone. It returns a named tuple of arrays, whose indices have the order that the problem documents.
Bad input throws an `ArgumentError`.

```julia
draw = Twinbench.load("poisson", "cpu"; rate=30, samples=10^6)
draw(seed=1).counts
```
"""
function load(
        problem::AbstractString, implementation::AbstractString = "";
        plugins::Union{AbstractString, AbstractVector} = String[], values...,
    )::Loaded
    paths = plugins isa AbstractString ? [String(plugins)] : String.(plugins)
    exchange = Ref{Exchange}(C_NULL)
    GC.@preserve paths begin
        list = Cstring[Base.unsafe_convert.(Cstring, paths); Cstring(C_NULL)]
        checked(
            @library open(
                problem::Cstring, implementation::Cstring, list::Ptr{Cstring},
                C_NULL::Ptr{Cvoid}, exchange::Ptr{Exchange},
            )::Int32
        )
    end
    loaded = finalizer(Loaded(exchange[], ReentrantLock())) do done
        @library close(done.exchange::Exchange)::Cvoid
    end
    held = put_all(loaded.exchange, values)
    GC.@preserve held loaded checked(@library keep(loaded.exchange::Exchange)::Int32)
    return loaded
end

"Twinbench fills an array itself where the order of the axes and the type allow."
function call_planned(exchange::Exchange)::Tuple{NamedTuple, Int32}
    filled, targets = Any[], Ptr{Cvoid}[]
    each_view(exchange, OUTPUTS) do view
        is_direct = view.rank == 1 && code_of(TYPES[view.type]) == view.type
        push!(filled, is_direct ? allocate_for(view) : nothing)
        push!(targets, is_direct ? pointer(last(filled)) : C_NULL)
    end
    return GC.@preserve filled begin
        status = checked(@library call(exchange::Exchange, targets::Ptr{Ptr{Cvoid}}, 0::Int32)::Int32)
        outputs = read_group(exchange, RESULTS) do view
            place = findfirst(==(view.data), targets)
            is_whole = place !== nothing && length(filled[place]) == unsafe_load(view.shape)
            is_whole ? filled[place] : read_entry(exchange, view)
        end
        outputs, status
    end
end

function (loaded::Loaded)(; seed::Real = 0, values...)::NamedTuple
    exchange = loaded.exchange
    exchange == C_NULL && error("this problem was loaded in another process; load it again")
    return @lock loaded.turn begin
        @library var"begin"(exchange::Exchange)::Cvoid
        held = put_all(exchange, values)
        outputs, status = GC.@preserve held loaded begin
            checked(@library plan(exchange::Exchange, seed::Float64)::Int32)
            call_planned(exchange)
        end
        status & UNCONVERGED == 0 || @warn last_message()
        outputs
    end
end

Base.show(io::IO, loaded::Loaded) = print(io, "Twinbench.Loaded(", repr(facts_of(loaded).problem), ")")
Base.show(io::IO, ::MIME"text/plain", loaded::Loaded) = print(io, facts_of(loaded).help)

facts_of(loaded::Loaded)::NamedTuple = @lock loaded.turn read_group(loaded.exchange, FACTS)
