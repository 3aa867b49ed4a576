"""What a person decides about the registry's models."""

from protestwire.errors import ProtestwireError
from protestwire.models import catalogue, saved
from protestwire.models.catalogue import DEFAULTS
from protestwire.settings import Settings
from protestwire.stages import model_files, registry
from protestwire.store.database import Cursor, Database
from protestwire.store.models import models, promotions
from protestwire.text.cleaning import storable
from protestwire.workflows.models import following


def add(database: Database, model: str, name: str | None, *, is_candidate: bool) -> models.Model:
    """`model` is a folder, or the name of a model in the home."""
    folder = registry.locate_model(model, database, None)
    return registry.register(database, folder, name, is_candidate=is_candidate)


def look_up(database: Database, name: str) -> models.Model | models.NewModel:
    """Its entry in the registry, or else the entry that it would have."""
    with database.transaction() as cursor:
        if model := models.find(cursor, name):
            return model
    chosen = registry.choose(name, database, None)
    with database.transaction() as cursor:
        model = models.find(cursor, chosen.manifest.version)
        return model or registry.describe(cursor, chosen.manifest, chosen.name)


def in_use(cursor: Cursor, settings: Settings, task: str) -> tuple[str, models.NewModel | None]:
    """The name of the model that runs use, and its entry unless this machine cannot read it."""
    promoted = registry.promoted(cursor, task)
    name = registry.asked_for(None, settings, task) or (
        promoted.name if promoted else DEFAULTS[task]
    )
    if model := models.find(cursor, name):
        return name, model
    try:
        manifest = saved.read_manifest(catalogue.find_model(name, settings.home))
    except ProtestwireError:
        return name, None
    return name, registry.describe(cursor, manifest, name)


def promote(database: Database, name: str, reason: str | None = None) -> bool:
    """False if it was current already. A model that only this machine has is registered first."""
    name = _usable(database, name)
    with database.transaction() as cursor:
        return promote_known(cursor, database.settings, name, registry.user_name(), reason)


def promote_known(
    cursor: Cursor, settings: Settings, name: str, by: str, reason: str | None
) -> bool:
    """`name` is a shipped model's, or in the registry."""
    promotions.lock(cursor)
    if task := next((task for task, shipped in DEFAULTS.items() if shipped == name), None):
        name, version = _shipped(task)
    else:
        model = registry.require(cursor, name)
        task, name, version = model.task, model.name, model.version
    current = registry.promoted(cursor, task)
    if name == (current.name if current else DEFAULTS[task]):
        return False
    promotions.add(cursor, task, name, version, by, reason and storable(reason))
    following.queue_stored_articles(cursor, settings, task)
    return True


def roll_back(
    database: Database, reason: str | None = None, name: str | None = None
) -> tuple[str, str]:
    with database.transaction() as cursor:
        return undo_promotion(cursor, database.settings, name, registry.user_name(), reason)


def undo_promotion(
    cursor: Cursor, settings: Settings, name: str | None, by: str, reason: str | None
) -> tuple[str, str]:
    """The last, or that of the current model `name`.

    Returns the model that was current, and the one that is.
    """
    promotions.lock(cursor)
    if not (standing := promotions.standing(cursor)):
        raise ProtestwireError("There is no promotion to undo. See `protestwire models`.")
    undone = next((one for one in standing if name in (None, one.name, one.version)), None)
    if not undone or undone != registry.promoted(cursor, undone.task):
        raise ProtestwireError(
            f"No promotion of {storable(str(name))} is in force. See `protestwire models`."
        )
    earlier = [(one.name, one.version) for one in standing if one.task == undone.task][1:]
    restored, version = earlier[0] if earlier else _shipped(undone.task)
    reason = reason and storable(reason)
    promotions.add(cursor, undone.task, restored, version, by, reason, undone.promotion_id)
    following.queue_stored_articles(cursor, settings, undone.task)
    return undone.name, restored


def undo_numbered(cursor: Cursor, settings: Settings, promotion_id: int, by: str) -> None:
    """One that is undone already, as by a second click, leaves nothing to do."""
    promotions.lock(cursor)
    for one in promotions.standing(cursor):
        if one.promotion_id == promotion_id:
            if one != registry.promoted(cursor, one.task):
                raise ProtestwireError("Another model has been promoted since. Look again.")
            undo_promotion(cursor, settings, one.version, by, None)


def remove(database: Database, name: str) -> models.Model:
    """Its predictions, evaluations and promotions are kept."""
    with database.transaction() as cursor:
        promotions.lock(cursor)
        model = registry.require(cursor, name)
        if model.state in ("current", "earlier"):
            why = "is the current model" if model.state == "current" else "is needed for rollback"
            raise ProtestwireError(f"{model.name} {why}, so it is kept.")
        models.remove(cursor, model.version)
    model_files.forget(model, database.settings)
    return model


def _usable(database: Database, name: str) -> str:
    """What to call the model, once every worker will be able to fetch it."""
    with database.transaction() as cursor:
        model = models.find(cursor, storable(name))
    if model:
        model_files.fetch(database, model)
        return model.version
    chosen = registry.choose(name, database, None)
    task = chosen.manifest.task
    if chosen.manifest.version == _shipped(task)[1]:
        return DEFAULTS[task]
    with database.transaction() as cursor:
        model = models.find(cursor, chosen.manifest.version)
    if model is None:
        given_name = name if catalogue.trained_here(name, database.settings.home) else None
        model = registry.register(database, chosen.folder, given_name)
    return model.version


def _shipped(task: str) -> tuple[str, str]:
    return DEFAULTS[task], saved.read_manifest(catalogue.shipped_for(task)).version
