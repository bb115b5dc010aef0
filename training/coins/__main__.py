"""Fit the default reader's model and the paper's codebook on all the labelled photographs, and write both."""

from pathlib import Path

import click
import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from engine.coins.model import SHIPPED
from engine.coins.vq import codebook
from engine.coins.vq import method as vq
from engine.coins.vq.edges import TEMPLATES, Parameters
from training.coins.fitting import fit, studied
from training.coins.photographs import photographs, upright_tails


@click.command(help=__doc__)
@click.option("--datasets", envvar="TABLEWATCH_DATASETS", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--seed", default=0, show_default=True)
def main(datasets: Path, seed: int) -> None:
    # Sums over several threads round differently from one machine to the next.
    cv2.setNumThreads(1)
    threadpool_limits(1)
    labelled = photographs(datasets / "coins")
    tails = [(each.names[0], each.open()[0]) for each in upright_tails(labelled)]
    codebook.ship([vq.train(tails, Parameters(template=number)) for number in range(len(TEMPLATES))])
    click.echo(f"Wrote {codebook.SHIPPED}, from {len(tails)} upright tails.")
    model = fit(*studied(labelled, seed), seed)
    np.savez_compressed(SHIPPED, allow_pickle=False, **model.to_arrays())
    click.echo(f"Wrote {SHIPPED}: {len(model.templates.patterns)} templates from {len(labelled)} photographs.")


if __name__ == "__main__":
    main()
