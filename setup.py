"""Builds `prodrop.py` into the wheel as a package, because PEP 561 cannot mark a lone module."""

from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildTypedPackage(build_py):
    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            package = Path(self.build_lib, "prodrop")
            package.mkdir(exist_ok=True)
            package.with_suffix(".py").replace(package / "__init__.py")
            (package / "py.typed").touch()


setup(cmdclass={"build_py": BuildTypedPackage})
