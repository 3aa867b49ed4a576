"""What a person decides about the registry's models."""

from protestwire import settings
from protestwire.errors import ProtestwireError
from protestwire.models import catalogue, saved
from protestwire.stages import model_files, registry
from protestwire.store import models, promotions
from protestwire.store.database import Database
from protestwire.text.cleaning import storable


def promote(database: Database, name: str, reason: str | None = None) -> bool:
    """False if it was current already. A model that only this machine has is registered first."""
    name, version = _usable(database, name)
    with database.transaction() as cursor:
        promotions.lock(cursor)
        if name != settings.DEFAULT_MODEL:
            registry.require(cursor, version)
        current = registry.promoted(cursor)
        if name == (current.name if current else settings.DEFAULT_MODEL):
            return False
        promotions.add(cursor, name, version, registry.account(), reason and storable(reason))
    return True


def roll_back(database: Database, reason: str | None = None) -> tuple[str, str]:
    """Undo the promotion in force. Returns the model that was current, and the one that is."""
    with database.transaction() as cursor:
        promotions.lock(cursor)
        if not (standing := promotions.standing(cursor)):
            raise ProtestwireError("There is no promotion to undo. See `protestwire models`.")
        undone, *earlier = standing
        name, version = (earlier[0].name, earlier[0].version) if earlier else _shipped()
        reason = reason and storable(reason)
        promotions.add(cursor, name, version, registry.account(), reason, undone.promotion_id)
    return undone.name, name


def remove(database: Database, name: str) -> models.Model:
    """Its predictions, evaluations and promotions are kept."""
    with database.transaction() as cursor:
        promotions.lock(cursor)
        model = registry.require(cursor, name)
        if model.state in ("current", "earlier"):
            why = "is the current model" if model.state == "current" else "is needed for rollback"
            raise ProtestwireError(f"{model.name} {why}, so it is kept.")
        models.remove(cursor, model.version)
    model_files.forget(model)
    return model


def _usable(database: Database, name: str) -> tuple[str, str]:
    """The name and version of a model that every worker will be able to fetch."""
    with database.transaction() as cursor:
        model = models.find(cursor, storable(name))
    if model:
        model_files.fetch(database, model)
        return model.name, model.version
    chosen = registry.choose(name, database)
    if chosen.manifest.version == _shipped()[1]:
        return _shipped()
    with database.transaction() as cursor:
        model = models.find(cursor, chosen.manifest.version)
    if model is None:
        given_name = name if catalogue.trained_here(name) else None
        model = registry.register(database, chosen.folder, given_name)
    return model.name, model.version


def _shipped() -> tuple[str, str]:
    return settings.DEFAULT_MODEL, saved.read_manifest(catalogue.SHIPPED).version
