"""Each command opens the installation itself, and only then imports what needs it: `verify EXPORT` opens none."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from webapp.audit.files import write_new
from webapp.audit.offline.bundles import BUNDLE, verify_export
from webapp.audit.offline.findings import Findings
from webapp.audit.offline.signing import named_fingerprint
from webapp.errors import RefusalError

FILTERS = {
    "station": "A station's slug.",
    "day": "A gaming day, as 2026-03-14.",
    "since": "From this time on, as '2026-03-14 21:30' in the venue's zone.",
    "until": "Before this time.",
    "round": "One round's id.",
    "status": "pending, scored, review or void.",
    "origin": "camera, browser, upload, hand or button.",
    "dealer": "The dealer's name.",
    "equipment": "The dice set.",
    "result": "The whole result, as '2 3 5'.",
    "face": "One word of the result.",
    "total": "The result's total.",
    "change": "confirmed, corrected, voided, entered, proposed or rejected.",
    "changed_by": "Anyone who made such a change.",
}

existing = click.Path(exists=True, path_type=Path)
new_file = click.Path(dir_okay=False, path_type=Path)
key_option = click.option(
    "--key",
    "trusted",
    metavar="KEY",
    callback=lambda context, option, name: None if name is None else named_fingerprint(name),
    help="The key to trust: its fingerprint, or its public key file.",
)


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, help in reversed(FILTERS.items()):
        command = click.option(f"--{name.replace('_', '-')}", help=help)(command)
    return command


@click.command()
@click.argument("export", required=False, type=click.Path(path_type=Path))
@key_option
@click.option(
    "--checkpoint",
    "kept",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A checkpoint that was kept elsewhere, to hold the record to. Repeatable.",
)
def verify(export: Path | None, trusted: str | None, kept: tuple[Path, ...]) -> None:
    """Check the record, or an EXPORT: a bundle or a backup, packed or unpacked. Exit 0 if it is whole, else 1."""
    if export is None:
        _conclude(_verify_record(trusted, kept))
        return
    if kept:
        raise click.UsageError("A checkpoint is for checking the record. Check an export with --key.")
    if not export.exists():
        raise RefusalError(f"There is no file {export}.")
    findings, manifest = verify_export(export, trusted)
    if manifest:
        click.echo(f"A {manifest['kind']} made at {manifest.get('at')!s:.19}Z by {manifest.get('by')!r}.")
    if manifest and not trusted:
        click.echo("Anyone can sign: compare the fingerprint with one that you trust, or name that one with --key.")
    _conclude(findings, counted=manifest.get("kind") == BUNDLE)


@click.command()
@click.argument("file", type=new_file)
@filter_options
def export(file: Path, **filters: Any) -> None:
    """Write the rounds that match: as CSV if FILE ends in .csv, or as an evidence bundle if it ends in .zip."""
    if (suffix := file.suffix.lower()) not in (".csv", ".zip"):
        raise RefusalError("Name a .csv file, or a .zip file for an evidence bundle.")
    actor = _open_store()
    from webapp.audit import exports
    from webapp.audit.search import Search

    write_new(file, exports.export(Search.of(filters), "csv" if suffix == ".csv" else "zip", actor=actor))
    click.echo(f"Wrote {file}.")


@click.command()
@click.argument("file", type=new_file)
def backup(file: Path) -> None:
    """Copy the installation, running or not, into FILE. It holds the keys and the cameras' passwords."""
    actor = _open_store()
    from webapp.audit.backup import backup_chunks

    write_new(file, backup_chunks(actor=actor))
    click.echo(f"Wrote {file}. It holds the signing key: keep it private.")


@click.command()
@click.argument("file", type=existing)
@click.option("--replace", is_flag=True, help="Move aside the record that the installation already holds.")
@key_option
def restore(file: Path, replace: bool, trusted: str | None) -> None:
    """Put the backup FILE into a stopped installation, and verify the result."""
    from webapp.store import configure

    os.umask(0o077)
    configure()
    from webapp.accounts.services import COMMAND_LINE
    from webapp.audit import restore

    if aside := restore.restore(file, replace=replace, trusted=trusted, actor=COMMAND_LINE):
        click.echo(f"What was here before is kept in {aside}.")
    click.echo(f"Restored {file}.")
    _conclude(_verify_record(trusted, ()))


def _open_store() -> str:
    """Gives the name under which the ledger records a command."""
    from webapp.store import open_store

    open_store()
    from webapp.accounts.services import COMMAND_LINE

    return COMMAND_LINE


def _verify_record(trusted: str | None, kept: tuple[Path, ...]) -> Findings:
    from django.db import DatabaseError

    try:
        _open_store()
    except DatabaseError as error:
        return Findings(faults=[f"The database cannot be read: {error}"])
    from webapp.audit import verification
    from webapp.audit.checkpoints import read_checkpoints

    checkpoints = read_checkpoints([(str(path), path.read_bytes()) for path in kept], trusted)
    with tqdm(total=1, bar_format="{l_bar}{bar}| {remaining}", leave=False, disable=None, delay=1) as bar:
        for findings in verification.verify(checkpoints):
            bar.update(findings.progress - bar.n)
    if findings.checkpoint:
        click.echo(f"The newest checkpoint is of {findings.checkpoint[:19]}Z.")
    elif trusted:
        findings.note(["No checkpoint was signed by the trusted key."])
    else:
        click.echo("There is no checkpoint, so a ledger that was cut short or recomputed would not show.")
    return findings


def _conclude(findings: Findings, *, counted: bool = True) -> None:
    if findings.signer:
        click.echo(f"Signer's fingerprint: {findings.signer}")
    if findings.faults:
        more = [f"And {findings.unnamed:,} more."] if findings.unnamed else []
        click.echo("\n  ".join(["NOT WHOLE:", *findings.faults, *more]))
        raise SystemExit(1)
    counts = f"{findings.entries:,} entries, {findings.rounds:,} rounds and {findings.images:,} images agree"
    click.echo(f"Whole: {counts if counted else 'every file is as it was signed'}.")
