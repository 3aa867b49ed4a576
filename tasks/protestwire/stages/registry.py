"""Models in the database: putting them there, and from a name to a folder on this machine."""

import logging
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from protestwire import settings
from protestwire.errors import ProtestwireError
from protestwire.models import catalogue, saved
from protestwire.models.catalogue import SHIPPED
from protestwire.stages import model_files
from protestwire.store import models, promotions, retrainings
from protestwire.store.database import Cursor, Database, open_database_if_any
from protestwire.store.models import Model, NewModel
from protestwire.store.promotions import Promotion
from protestwire.text.cleaning import storable

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Located:
    name: str
    folder: Path

    @property
    def manifest(self) -> saved.Manifest:
        return saved.read_manifest(self.folder)


def locate_model(name: str | None, database: Database | None = None) -> Path:
    """`name`, else PROTESTWIRE_MODEL, else the promoted model, else the shipped one.

    Without `database`, one is opened only if it exists and this machine can't tell by itself.
    """
    return choose(name, database).folder


def choose(name: str | None, database: Database | None = None) -> Located:
    given = None if name == settings.CURRENT_MODEL else name
    asked = given or settings.model_override()
    if database is None and asked and (folder := catalogue.local_model(asked)):
        return Located(asked, folder)
    with nullcontext(database) if database else open_database_if_any() as opened:
        if opened is None:
            asked = asked or settings.DEFAULT_MODEL
            return Located(asked, catalogue.find_model(asked))
        if not asked:
            return incumbent(opened)
        if not given:
            with opened.transaction() as cursor:
                if notice := override_notice(cursor):
                    log.warning("%s", notice)
        return _named(opened, asked)


def incumbent(database: Database) -> Located:
    """What a candidate must beat: the promoted model, else the shipped one."""
    with database.transaction() as cursor:
        promotion = promoted(cursor)
    if promotion is None or promotion.name == settings.DEFAULT_MODEL:
        return Located(settings.DEFAULT_MODEL, SHIPPED)
    return Located(promotion.name, locate_version(database, promotion.name, promotion.version))


def locate_version(database: Database, name: str, version: str | None) -> Path:
    """The very model that a run began with, whatever has been promoted since."""
    with database.transaction() as cursor:
        model = models.find(cursor, version) if version else None
    folder = model_files.fetch(database, model) if model else _named(database, name).folder
    if version and saved.read_manifest(folder).version != version:
        raise ProtestwireError(f"The model {name} is no longer {version}. Start a new run.")
    return folder


def portable_name(database: Database, name: str | None) -> str:
    """A name for the same model that Airflow's tasks understand, on any machine if possible."""
    chosen = choose(name, database)
    with database.transaction() as cursor:
        model = models.find(cursor, chosen.manifest.version)
    if model is None:
        return catalogue.portable_name(chosen.name)
    return model.version


def promoted(cursor: Cursor) -> Promotion | None:
    return next(iter(promotions.standing(cursor)), None)


def override_notice(cursor: Cursor) -> str | None:
    override, promotion = settings.model_override(), promoted(cursor)
    if not override or not promotion or override in (promotion.name, promotion.version):
        return None
    return (
        f"PROTESTWIRE_MODEL={override} overrides the promoted model, {promotion.name}. "
        "Unset it to follow promotions."
    )


def _named(database: Database, name: str) -> Located:
    with database.transaction() as cursor:
        registered = models.newest_first(cursor)
    model = next((one for one in registered if name in (one.name, one.version)), None)
    if model is None:
        return Located(name, catalogue.find_model(name, (one.name for one in registered)))
    local = catalogue.local_model(name)
    if local and saved.read_manifest(local).version != model.version:
        log.warning("Using %s. For the registry's %s, ask for %s.", local, name, model.version)
        return Located(name, local)
    return Located(model.name, model_files.fetch(database, model))


def require_free_name(database: Database | None, name: str) -> None:
    """Asked before training, which is long."""
    catalogue.require_valid_name(name)
    if database:
        with database.transaction() as cursor:
            if models.find(cursor, name):
                raise catalogue.name_taken(name)


def register(
    database: Database,
    folder: Path,
    name: str | None = None,
    *,
    is_candidate: bool = False,
    labels_fingerprint: str | None = None,
    foundation_sentences: int = 0,
) -> Model:
    """All of the model or nothing. Registering it again adds nothing."""
    manifest = saved.read_manifest(folder)
    if manifest.version == saved.read_manifest(SHIPPED).version:
        raise ProtestwireError("That is the shipped model. Every machine has it, as `default`.")
    catalogue.require_valid_name(name or manifest.name)
    files = model_files.describe(folder)
    with database.transaction() as cursor:
        models.wait_for_other_registrations(cursor)
        if known := models.find(cursor, manifest.version):
            if name not in (None, known.name):
                raise ProtestwireError(f"That model is already registered, as {known.name}.")
            if is_candidate:
                models.make_candidate(cursor, known.version)
            return require(cursor, known.version)
        if models.find(cursor, name or manifest.name):
            raise catalogue.name_taken(name or manifest.name)
        model = describe(cursor, manifest, name or manifest.name)
        foundation = max(foundation_sentences, model.foundation_sentences)
        models.add(
            cursor, replace(model, is_candidate=is_candidate, foundation_sentences=foundation)
        )
        model_files.upload(cursor, model.version, folder, files)
        if labels_fingerprint:
            retrainings.add(cursor, model.version, model.spec, labels_fingerprint)
        return require(cursor, model.version)


def describe(cursor: Cursor, manifest: saved.Manifest, name: str) -> NewModel:
    return NewModel(
        name=name,
        version=manifest.version,
        spec=manifest.spec,
        checksum=manifest.checksum,
        data_fingerprint=manifest.training.get("data_checksum"),
        seed=manifest.training.get("recipe", {}).get("seed"),
        training_sentences=manifest.training.get("sentences"),
        validation_scores=manifest.training.get("validation"),
        continued_from=manifest.training.get("continued_from"),
        foundation_sentences=foundation_of(cursor, manifest),
        is_candidate=False,
        registered_by=account(),
    )


def foundation_of(cursor: Cursor, manifest: saved.Manifest) -> int:
    """The most sentences that the model, or one that it continues, was trained on."""
    sizes = [manifest.training.get("sentences") or 0]
    shipped = saved.read_manifest(SHIPPED)
    for version in filter(None, (manifest.version, manifest.training.get("continued_from"))):
        if version == shipped.version:
            sizes.append(shipped.training["sentences"])
        elif model := models.find(cursor, version):
            sizes.append(model.foundation_sentences)
    return int(max(sizes))


def require(cursor: Cursor, name: str) -> Model:
    if model := models.find(cursor, storable(name)):
        return model
    raise ProtestwireError(f"The registry has no model {name}. See `protestwire models`.")


def account() -> str:
    # Not getpass, which fails for a container's user without a name.
    return psutil.Process().username()
