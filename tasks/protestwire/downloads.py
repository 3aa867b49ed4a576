"""Programs and data from conda-forge, fetched once into a cache."""

import asyncio
import logging
import shutil
import time
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from protestwire import locks, settings
from protestwire.errors import TransientError, first_line

log = logging.getLogger(__name__)


def conda_package(spec: str, folder: Path, *, data_only: bool = False, advice: str = "") -> Path:
    """Install `spec` in `folder` unless it is there. `data_only` unpacks the package alone."""
    # Programs hold their install path, so a marker and not a rename tells that they are whole.
    complete = folder / ".complete"
    if complete.exists():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with locks.exclusive(folder.parent / f"{folder.name}.lock"):
            if not complete.exists():
                log.info("Downloading %s (first use only)", spec)
                shutil.rmtree(folder, ignore_errors=True)
                _run_apart(_fetch(spec, folder, data_only))
                complete.touch()
    except Exception as error:
        # rattler's thread is still in Python, and aborts the process if that exits first.
        time.sleep(0.5)
        raise TransientError(
            f"Cannot download {spec} to {folder} ({first_line(error)}). Check the network and "
            f"the folder and run again, or set PROTESTWIRE_CONDA_CHANNEL to a mirror{advice}."
        ) from error
    return folder


def _run_apart(work: Coroutine[None, None, None]) -> None:
    """In a thread, since the caller's may be running an event loop already, as Jupyter's is."""
    with closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as pool:
        task = loop.create_task(work)
        try:
            pool.submit(loop.run_until_complete, task).result()
        finally:
            # After Ctrl-C.
            loop.call_soon_threadsafe(task.cancel)


async def _fetch(spec: str, folder: Path, data_only: bool) -> None:
    import rattler
    from rattler.package_streaming import download_and_extract

    channels = [settings.machine().conda_channel]
    packages = folder.parent / "packages"
    client = rattler.Client.default_client()
    gateway = rattler.Gateway(cache_dir=packages / "index", client=client)
    if data_only:
        found = await gateway.query(channels, ["noarch"], [spec], recursive=False)
        record = max((record for subdir in found for record in subdir), key=lambda r: r.version)
        await download_and_extract(client, record.url, folder, record.sha256)
    else:
        records = await rattler.solve(
            channels, [spec], gateway=gateway, virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(
            records, folder, cache_dir=packages, client=client, show_progress=False
        )
