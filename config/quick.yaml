# Every study at a small size, to try a set-up: snakemake --cores 2 --configfile config/quick.yaml
plane:
  trials: 60000
  sweep: {trials: 5000, budgets: [1, 3], grid_points: [10, 100], alphas: [1, 4, 16]}
shapes: {trials: 20000}
dimensions:
  families:
    - {name: isotropic, sizes: [2, 3, 100], trials: 2000}
    - {name: correlated, sizes: [2, 10, 30], trials: 500}
    - {name: chain, sizes: [2, 10, 30], trials: 500}
recovery:
  dimension: 40
  resolution: 5
  trials: 4
  transition_trials: 200
