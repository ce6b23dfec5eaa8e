# Every method across its range, on both sides of each switch, and on mixed rates. Run it with
# --check-only. It needs 32 GB of memory, and minutes on 16 cores.
name: poisson-exactness
seed: 42
studies:
  - problem: poisson
    implementations: [cpu, cuda]
    measure: {timeout: 10min}
    points:
      # On an H100 the table leaves shared memory between 4e6 and 5e6.
      - {method: table, rate: [0.5, 30, 4e6, 5e6, 1e9], samples: 2^30}
      # The expansion starts at 10 in float and 20 in double. Up to 63 and 108, the lower tail is
      # still summed.
      - method: inversion
        precision: float
        rate: [1e-3, 0.5, 9.999, 10, 62, 64, 1e4, 1e6]
        samples: 2^30
      - {method: inversion, precision: double, rate: [0.5, 19.999, 20, 107, 109, 1e9], samples: 2^30}
      - {method: ahrens_dieter, precision: float, rate: [9.999, 10, 1e3, 1e6], samples: 2^30}
      - {method: ahrens_dieter, precision: double, rate: [9.999, 10, 1e3, 1e9], samples: 2^30}
      - {method: count, precision: [float, double], rate: 0.5, samples: 2^30}
      - {method: count, precision: [float, double], rate: 30, samples: 2^26}
      - {method: count, precision: [float, double], rate: 1e4, samples: 2^18}
      - method: [inversion, ahrens_dieter]
        precision: [float, double]
        rate: 0.1
        rate_max: 1e4
        samples: 2^30
      - {method: inversion, precision: float, rate: 1e3, rate_max: 1e6, samples: 2^30}
      - {method: [inversion, ahrens_dieter], rate: 1e3, rate_max: 1e9, samples: 2^26}
      - {method: count, precision: [float, double], rate: 0.1, rate_max: 100, samples: 2^26}
