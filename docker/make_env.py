"""Writes .env for docker-compose.yaml, and the folders that it names. Needs only Python."""

import base64
import os
import secrets
import shutil
import sys
from pathlib import Path

# Root's containers must not run as root.
USER_ID, GROUP_ID = (os.getuid(), os.getgid()) if os.getuid() else (1000, 1000)
PROFILE = "nvidia" if shutil.which("nvidia-ctk") else "no-gpu"
FOLDERS = ("inbox", "archive", "models", "credentials")


def contents() -> str:
    return f"""\
# Who serves the queue `gpu`: nvidia or no-gpu.
COMPOSE_PROFILES={PROFILE}
CPU_WORKERS=2
CPU_WORKER_SLOTS=2
REMOTE_CPU_SLOTS=0

# Your email address or web page, for the sites whose news you collect.
PROTESTWIRE_CONTACT=

INBOX_FOLDER=./cluster/inbox
ARCHIVE_FOLDER=./cluster/archive
MODELS_FOLDER=./cluster/models
USER_ID={USER_ID}
GROUP_ID={GROUP_ID}

AIRFLOW_PASSWORD={secrets.token_hex(16)}
# These go into URLs as they are, so keep to letters and digits.
POSTGRES_PASSWORD={secrets.token_hex(24)}
REDIS_PASSWORD={secrets.token_hex(24)}
AIRFLOW_SECRET_KEY={secrets.token_hex(64)}
AIRFLOW_JWT_SECRET={secrets.token_hex(64)}
AIRFLOW_FERNET_KEY={base64.urlsafe_b64encode(secrets.token_bytes(32)).decode()}
"""


def main() -> None:
    file = Path(".env")
    if file.exists():
        sys.exit(".env is kept as it is: the database knows its password.")
    for name in FOLDERS:
        folder = Path("cluster", name)
        folder.mkdir(0o700 if name == "credentials" else 0o777, parents=True, exist_ok=True)
        if os.getuid() == 0:
            os.chown(folder, USER_ID, GROUP_ID)
    file.touch(mode=0o600)
    file.write_text(contents())
    print(f"Wrote .env, with the profile {PROFILE}. Log in as admin with its AIRFLOW_PASSWORD.")


if __name__ == "__main__":
    main()
