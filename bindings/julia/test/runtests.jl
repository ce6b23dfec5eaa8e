using Test
using Twinbench

@testset "a call's values hold for it alone, and a bad one leaves the problem usable" begin
    draw = Twinbench.load("poisson", "cpu"; rate = 30, samples = 10^4)
    counts = draw(seed = 1).counts
    @test counts isa Vector{Int32}
    @test sum(counts) / 10^4 ≈ 30 atol = 0.3
    @test sum(draw(seed = 1, rate = 40).counts) / 10^4 ≈ 40 atol = 0.3
    @test_throws "no parameter 'rat'; did you mean 'rate'" draw(rat = 1)
    @test_throws ArgumentError draw(rate = -1)
    @test_throws "seed must be" draw(seed = 0.5)
    @test draw(seed = 1).counts == counts
    @test occursin("rate_max", repr("text/plain", draw))
end

@testset "missing values, tables and the order of axes" begin
    series = [1, missing, 3, 2]
    table = (day = ["2026-01-0$day" for day in 4:-1:1], y = reverse(series))
    filter = Twinbench.load("particle_filter"; data = table, column = :y, particles = 64, filters = 2)
    result = filter()
    @test (result.effective_sizes .== 64) == [0 1 0 0; 0 1 0 0]
    @test filter(observations = series) == result
    @test Twinbench.load("particle_filter"; data = series, particles = 64, filters = 2)() == result
end

@testset "an answer that falls short gives a warning" begin
    integrate = Twinbench.load("cubature"; dimensions = 5, rtol = 1.0e-12, max_evaluations = 1000)
    @test_logs (:warn, r"evaluations") integrate()
end
