"""Builds the routing jars from the checkout, and puts them in the package."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

MODULE = "integrations/deepagents"


class Jars(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        checkout = Path(self.root).resolve().parents[1]
        if not (checkout / "routing/pom.xml").exists():
            raise RuntimeError(f"Build this package in a checkout of Turnout: pip install ./{MODULE}")
        for module in ("wire", "routing", MODULE):
            shutil.rmtree(checkout / module / "target/wheel", ignore_errors=True)
        build = f". scripts/jdk.sh && maven --quiet -Pwheel --projects {MODULE} --also-make package"
        if subprocess.run(["sh", "-c", build], cwd=checkout, check=False).returncode != 0:
            raise RuntimeError("The routing jars could not be built; the messages above say why.")
        built = checkout / MODULE / "target/wheel"
        jars = checkout / MODULE / "src/turnout_langchain/jars"
        shutil.rmtree(jars, ignore_errors=True)
        jars.mkdir()
        for jar in [*built.glob("*.jar"), *built.glob("lib/*.jar")]:
            shutil.copy(jar, jars)
