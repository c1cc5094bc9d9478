"""The tests run on the classes that ./check has just compiled."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from fakes import Rig

from turnout_langchain import _child

BUILT = Path(__file__).parents[2] / "examples/target/lint"
_child.CLASSPATH = (BUILT / "classpath").read_text()


@pytest.fixture(scope="session")
def rig(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Rig]:
    classpath = os.pathsep.join([str(BUILT / "test-classes"), _child.CLASSPATH])
    java = [_child._java(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "--enable-native-access=ALL-UNNAMED"]
    command = [*java, "-cp", classpath, "dev.turnout.examples.Rig", str(tmp_path_factory.mktemp("rig"))]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield Rig(*process.stdout.readline().split())
