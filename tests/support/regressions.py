"""Random regressions that are hard on a solver."""


def awkward_regression(rng):
    rows, size = rng.integers(2, 25, size=2)
    kind = rng.integers(3)
    X = rng.integers(0, 2, (rows, size)).astype(float) if kind else rng.normal(size=(rows, size))
    for _ in range(rng.integers(4)):
        i, j, k = rng.integers(size, size=3)
        near = X[:, j] + 10.0 ** -rng.integers(3, 16) * rng.normal(size=rows)
        X[:, i] = [
            X[:, j],
            -X[:, j],
            0 * X[:, j],
            (X[:, j] + X[:, k]) / 2,
            X[:, j] - X[:, k],
            near,
        ][rng.integers(6)]
    if kind == 2:
        X -= X.mean(axis=0)
    if rng.random() < 0.2:
        X *= 10.0 ** rng.integers(-9, 10, size)
    return X * 10.0 ** rng.choice([-9, 0, 9]), rng.integers(0, 5, rows) * 10.0 ** rng.choice(
        [-9, 0, 9]
    )
