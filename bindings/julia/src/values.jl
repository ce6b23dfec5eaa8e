# Julia's values to twinbench's and back. x[i, j] is the same element in both, though Julia stores
# columns.

"By their codes in <twinbench/plugin.h>. Float32 stands in for the three that Julia lacks."
const TYPES = DataType[
    Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float32, Float64, Float16,
    Float32, Float32, Float32, Bool, ComplexF32, ComplexF64,
]
const Element = Union{TYPES...}

code_of(type::DataType)::Int32 = findfirst(other -> other === type, TYPES)

const ARRAY_TYPES = [Array{type, rank} for type in TYPES, rank in 0:32]

allocate_for(view::View)::Array = allocate(ARRAY_TYPES[view.type, view.rank + 1], view.shape)

function allocate(::Type{Array{T, N}}, shape::Ptr{Int64})::Array{T, N} where {T, N}
    return Array{T, N}(undef, ntuple(axis -> Int(unsafe_load(shape, axis)), Val(N)))
end

function read_entry(exchange::Exchange, view::View)::Any
    view.text == C_NULL || return unsafe_string(view.text)
    return copy_into(allocate_for(view), exchange)
end

function copy_into(array::Array, exchange::Exchange)::Any
    type = code_of(eltype(array))
    checked(@library copy(exchange::Exchange, type::Int32, 1::Int32, array::Ptr{Cvoid})::Int32)
    return ndims(array) == 0 ? array[] : array
end

function read_group(read::Function, exchange::Exchange, group::Int)::NamedTuple
    names, entries = Symbol[], Any[]
    each_view(exchange, group) do view
        push!(names, Symbol(unsafe_string(view.name)))
        push!(entries, read(view))
    end
    return NamedTuple{Tuple(names)}(Tuple(entries))
end

function read_group(exchange::Exchange, group::Int)::NamedTuple
    return read_group(view -> read_entry(exchange, view), exchange, group)
end

# Each `put` returns what must be kept for as long as the library may read it.

put(::Exchange, ::Symbol, ::Nothing)::Nothing = nothing

function put(exchange::Exchange, name::Symbol, value::Union{AbstractString,Symbol})::Int32
    text = String(value)
    return checked(@library put_text(exchange::Exchange, name::Cstring, text::Cstring)::Int32)
end

function put(exchange::Exchange, name::Symbol, value::Array{<:Element})::Array
    type, rank = code_of(eltype(value)), ndims(value)
    shape = collect(Int64, size(value))
    steps = collect(Int64, strides(value) .* sizeof(eltype(value)))
    checked(
        @library put_array(
            exchange::Exchange, name::Cstring, type::Int32, rank::Int32,
            shape::Ptr{Int64}, steps::Ptr{Int64}, value::Ptr{Cvoid},
        )::Int32
    )
    return value
end

as_element(value::Element)::Element = value
as_element(value::Real)::Float64 = value
as_element(::Missing)::Float64 = NaN
as_element(value::Any) = throw(ArgumentError("$(repr(value)) is not a number"))

function put(exchange::Exchange, name::Symbol, value::Float64)::Int32
    return checked(@library put_number(exchange::Exchange, name::Cstring, value::Float64)::Int32)
end

function put(exchange::Exchange, name::Symbol, value::Union{Number,Missing})::Array
    return put(exchange, name, fill(as_element(value)))
end

function put(exchange::Exchange, name::Symbol, value::Union{AbstractArray,Tuple})::Array
    elements = collect(value)
    eltype(elements) <: Element && isconcretetype(eltype(elements)) &&
        return put(exchange, name, elements)
    return put(exchange, name, Float64[as_element(element) for element in elements])
end

as_cell(value::Real)::String = string(Float64(value))
as_cell(value::Integer)::String = string(value)
as_cell(::Union{Missing,Nothing})::String = "NA"
as_cell(value::Any)::String = '"' * replace(string(value), '"' => "\"\"") * '"'

"A table: a Dict of columns, or anything whose properties are its columns, as a DataFrame's are."
function put(exchange::Exchange, name::Symbol, table::Any)::Int32
    columns = table isa AbstractDict ? collect(table) :
        [key => getproperty(table, key) for key in propertynames(table)]
    if isempty(columns) || !all(column -> column.second isa AbstractVector, columns) ||
            !allequal(length(column.second) for column in columns)
        throw(ArgumentError("$name must be numbers, text, or a table with columns of one length"))
    end
    rows = [Tuple(first.(columns)); vec(collect(zip(last.(columns)...)))]
    text = join((join(as_cell.(row), ',') * '\n' for row in rows))
    return checked(@library put_table(exchange::Exchange, name::Cstring, text::Cstring)::Int32)
end

function put_all(exchange::Exchange, values::Any)::Vector{Any}
    return Any[put(exchange, Symbol(name), value) for (name, value) in pairs(values)]
end
