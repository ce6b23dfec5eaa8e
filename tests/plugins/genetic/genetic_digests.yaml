# The points whose digests genetic_gpu_digests.txt holds. A test says how to record them again.
seed: 9007199254740991
studies:
  - problem: genetic
    parameters: {precision: [float, double], keep_populations: true, mutation_probability: 0.5}
    points:
      - {runs: 3, target: 0.9, mutation_scale: 0.1, generations: 200}
      - {objective: rastrigin, population: 9001, generations: 3, elites: 4, mutation_scale: 0.001}
      - {objective: rosenbrock, dimensions: 3, generations: 9, upper: 0.5, mutation_scale: 1}
      - {objective: ackley, dimensions: 150, generations: 3, crossover: uniform, mutation_scale: 0.001}
      - {objective: griewank, lower: -600, upper: 600, generations: 9, tournament: 2, mutation_scale: 0.001}
      - {objective: rastrigin, dimensions: 2, upper: [1, 900], generations: 30, patience: 5}
      - {objective: rosenbrock, method: differential_evolution, population: [50, 3000], generations: 9}
