"""Fit every strategy on all the recorded people, run the paper's experiment, and write the shipped model."""

from pathlib import Path

import click
import numpy as np

from engine.rps.scores import size_experiment
from engine.rps.strategies import SHIPPED
from training.rps.fit import fit_all
from training.rps.people import people_in

REPEATS = 5


@click.command(help=__doc__)
@click.option("--datasets", envvar="TABLEWATCH_DATASETS", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--seed", default=0, show_default=True)
@click.option("--out", default=SHIPPED, type=click.Path(dir_okay=False, path_type=Path))
def main(datasets: Path, seed: int, out: Path) -> None:
    people, rng = people_in(datasets), np.random.default_rng(seed)
    arrays = fit_all([person.game for person in people], rng)
    training, kept_back = [p.game for p in people if p.fold], [p.game for p in people if not p.fold]
    arrays["experiment"] = size_experiment(training, kept_back, rng, REPEATS)
    np.savez_compressed(out, allow_pickle=False, **arrays)
    click.echo(f"Wrote {out}: {len(people)} people, {len(arrays['weights'])} components.")
    for size, mean, lowest, highest in arrays["experiment"]:
        click.echo(f"{size:8,.0f} rows: the paper's method wins {mean:.2%} ({lowest:.2%} to {highest:.2%})")


if __name__ == "__main__":
    main()
