"""The one place that makes a Beam pipeline. Here `DirectRunner` means Beam's FnApiRunner.

Beam's own DirectRunner first tries to download Prism, with no time-out.
"""

import argparse
import atexit
from collections.abc import Sequence
from typing import Any

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.options import pipeline_options as beam_options

from pipelines.runtime.flags import Parser
from pipelines.runtime.local_runner import LocalRunner
from pipelines.runtime.loopback import HOST
from pipelines.runtime.runner_names import is_dask, is_direct
from schemas.errors import UsageError

_DASK = "apache_beam.runners.dask.dask_runner.DaskRunner"


class _FlagParser(Parser, beam_options._BeamArgumentParser):
    def error(self, message: str) -> Any:
        raise UsageError(message)


def _runner_name(flags: Sequence[str]) -> str:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--runner", default="DirectRunner")
    name = parser.parse_known_args(flags)[0].runner
    return _DASK if is_dask(name) else name


def pipeline_options(flags: Sequence[str]) -> Any:
    """Parses Beam's flags, refuses any that it does not know, and sets up the filesystems."""
    runner = _runner_name(flags)
    defaults = ["--default_sdk_harness_log_level=WARNING"]  # At INFO, workers log every option.
    if not is_direct(runner):
        try:
            beam.runners.create_runner(runner)  # Importing it declares its flags.
        except (ValueError, ImportError) as error:
            raise UsageError(str(error)) from None
    if runner == _DASK and not any(flag.startswith("--dask_npartitions") for flag in flags):
        defaults.append("--dask_partition_size=1")  # A chunk is already a worker's share.
    parser = _FlagParser(add_help=False, allow_abbrev=False)
    kinds = {str(kind): kind for kind in beam_options.PipelineOptions.__subclasses__()}
    for kind in kinds.values():
        if "_add_argparse_args" in vars(kind):
            kind._add_argparse_args(parser)
    if unknown := parser.parse_known_args(flags)[1]:
        # A value may be a secret, so only the names are shown.
        names = [flag.partition("=")[0] for flag in unknown if flag.startswith("-")]
        found = f"unknown flag {', '.join(names)}" if names else "an argument has no flag before it"
        raise UsageError(f"{found}; see --help")
    options = beam_options.PipelineOptions([*defaults, *flags, f"--runner={runner}"])
    FileSystems.set_options(options)
    return options


def _own_dask_cluster() -> str:
    """Dask's default cluster would serve its dashboard on every interface. It ends with us."""
    from distributed import LocalCluster

    cluster = LocalCluster(host=HOST, dashboard_address=f"{HOST}:0", threads_per_worker=1)
    atexit.register(cluster.close)
    return cluster.scheduler_address


def pipeline(flags: Sequence[str] = ()) -> beam.Pipeline:
    """Makes a Beam pipeline from Beam's flags. Run locally, it downloads nothing."""
    if _runner_name(flags) == _DASK and not any("--dask_client_address" in each for each in flags):
        pipeline_options(flags)  # Wrong flags must not cost a cluster.
        flags = [*flags, f"--dask_client_address={_own_dask_cluster()}"]
    options = pipeline_options(flags)
    name = options.view_as(beam_options.StandardOptions).runner
    try:
        runner = LocalRunner(options) if is_direct(name) else name
        return beam.Pipeline(runner, options)
    except ValueError as error:
        raise UsageError(str(error)) from None
