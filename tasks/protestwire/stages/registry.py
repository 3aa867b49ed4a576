"""Models in the database: putting them there, and from a name to a folder on this machine."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from protestwire.errors import ProtestwireError
from protestwire.models import catalogue, saved
from protestwire.models.catalogue import DEFAULTS
from protestwire.models.saved import CODER, SENTENCES
from protestwire.settings import CURRENT_MODEL, DEFAULT_MODEL, Settings
from protestwire.stages import model_files
from protestwire.store.database import Cursor, Database, open_database_if_any
from protestwire.store.models import models, promotions, retrainings
from protestwire.store.models.models import Model, NewModel
from protestwire.store.models.promotions import Promotion
from protestwire.text.cleaning import storable

log = logging.getLogger(__name__)

OVERRIDING_VARIABLES = {SENTENCES: "PROTESTWIRE_MODEL", CODER: "PROTESTWIRE_CODER"}


@dataclass(frozen=True)
class Located:
    name: str
    folder: Path

    @property
    def manifest(self) -> saved.Manifest:
        return saved.read_manifest(self.folder)


def locate_model(
    name: str | None, where: Database | Settings, task: str | None = SENTENCES
) -> Path:
    """Given only settings, it opens a database if one exists and the home can't tell by itself."""
    if isinstance(where, Database):
        return choose(name, where, task).folder
    asked = asked_for(name, where, task or SENTENCES)
    if not (asked and catalogue.local_model(asked, where.home)):
        with open_database_if_any(where) as database:
            if database:
                return choose(name, database, task).folder
    return locate_in_home(name, where, task)


def locate_in_home(name: str | None, settings: Settings, task: str | None = SENTENCES) -> Path:
    """Without a database, and so without promotions."""
    asked = asked_for(name, settings, task or SENTENCES) or DEFAULTS[task or SENTENCES]
    return catalogue.require_task(catalogue.find_model(asked, settings.home), task)


def choose(name: str | None, database: Database, task: str | None = SENTENCES) -> Located:
    """`name`, else the settings' override, else the promoted model, else the shipped one.

    Without a task, `name` may be a model of either.
    """
    usual = task or SENTENCES
    asked = asked_for(name, database.settings, usual)
    if not asked:
        return incumbent(database, usual)
    if name in (None, "", CURRENT_MODEL):
        with database.transaction() as cursor:
            if notice := override_notice(cursor, database.settings, usual):
                log.warning("%s", notice)
    chosen = _named(database, asked)
    catalogue.require_task(chosen.folder, task)
    return chosen


def asked_for(name: str | None, settings: Settings, task: str = SENTENCES) -> str | None:
    """None if promotions decide."""
    override = settings.coder_override if task == CODER else settings.model_override
    asked = name if name and name != CURRENT_MODEL else override
    return DEFAULTS[task] if asked == DEFAULT_MODEL else asked


def incumbent(database: Database, task: str = SENTENCES) -> Located:
    """What a candidate must beat: the promoted model, else the shipped one."""
    with database.transaction() as cursor:
        promotion = promoted(cursor, task)
    if promotion is None or promotion.name == DEFAULTS[task]:
        return Located(DEFAULTS[task], catalogue.shipped_for(task))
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
    chosen.manifest.require_extras()
    with database.transaction() as cursor:
        model = models.find(cursor, chosen.manifest.version)
    if model is None:
        return catalogue.portable_name(chosen.name, database.settings.home)
    return model.version


def promoted(cursor: Cursor, task: str = SENTENCES) -> Promotion | None:
    return next((one for one in promotions.standing(cursor) if one.task == task), None)


def override_notice(cursor: Cursor, settings: Settings, task: str = SENTENCES) -> str | None:
    override, promotion = asked_for(None, settings, task), promoted(cursor, task)
    if not override or not promotion or override in (promotion.name, promotion.version):
        return None
    return (
        f"{OVERRIDING_VARIABLES[task]}={override} overrides the promoted model, {promotion.name}. "
        "Unset it to follow promotions."
    )


def _named(database: Database, name: str) -> Located:
    with database.transaction() as cursor:
        registered = models.newest_first(cursor)
    model = next((one for one in registered if name in (one.name, one.version)), None)
    home = database.settings.home
    if model is None:
        return Located(name, catalogue.find_model(name, home, (one.name for one in registered)))
    local = catalogue.local_model(name, home)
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
    if manifest.version == saved.read_manifest(catalogue.shipped_for(manifest.task)).version:
        known_as = DEFAULTS[manifest.task]
        raise ProtestwireError(f"That is the shipped model. Every machine has it, as `{known_as}`.")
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
            retrainings.add(cursor, model.task, model.version, model.spec, labels_fingerprint)
        return require(cursor, model.version)


def describe(cursor: Cursor, manifest: saved.Manifest, name: str) -> NewModel:
    return NewModel(
        name=name,
        version=manifest.version,
        task=manifest.task,
        spec=manifest.spec,
        checksum=manifest.checksum,
        data_fingerprint=manifest.training.get("data_checksum"),
        seed=manifest.training.get("recipe", {}).get("seed"),
        training_sentences=manifest.training.get("sentences"),
        validation_scores=manifest.training.get("validation"),
        continued_from=manifest.training.get("continued_from"),
        foundation_sentences=foundation_of(cursor, manifest),
        is_candidate=False,
        registered_by=user_name(),
    )


def foundation_of(cursor: Cursor, manifest: saved.Manifest) -> int:
    """The most sentences that the model, or one that it continues, was trained on."""
    sizes = [manifest.training.get("sentences") or 0]
    shipped = saved.read_manifest(catalogue.shipped_for(manifest.task))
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


def user_name() -> str:
    # Not getpass, which fails for a container's user without a name.
    return psutil.Process().username()
