"""The spellings of the runners that we treat apart, known without importing Beam."""


def is_direct(runner: str) -> bool:
    return runner.lower() in ("direct", "directrunner", "switchingdirectrunner", "fnapirunner")


def is_dask(runner: str) -> bool:
    return runner.lower().rpartition(".")[2] in ("dask", "daskrunner")


def is_dataflow(runner: str) -> bool:
    return "dataflow" in runner.lower()
