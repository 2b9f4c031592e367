"""Small corpora, and ways to run a conversion on them and compare what it left."""

import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from pipelines import convert as command

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "pipelines" / "samples"
_CONVERT = ("-m", "pipelines.convert")


def conllu(text):
    """Turns an aligned fixture into CoNLL-U: two spaces or more part the columns."""
    lines = [line.strip() for line in text.strip().splitlines()]
    rows = [line if line[:1] == "#" else re.sub(" {2,}", "\t", line) for line in lines]
    return "\n".join(rows) + "\n\n"


_DOCUMENT = conllu("""
    # newdoc id = @
    # global.Entity = eid-etype-head-other
    # sent_id = @-1
    # text = Annem geldi.
    1    Annem  anne  NOUN   _  Number[psor]=Sing|Person[psor]=1  2  nsubj  2:nsubj  Entity=(@.a--1)
    1.1  _      _     PRON   _  _  _  _  1:nmod  Entity=(@.b--1)
    2    geldi  gel   VERB   _  Number=Sing|Person=3|Tense=Past  0  root  0:root  SpaceAfter=No
    2.1  _      _     PRON   _  _  _  _  2:nsubj  Entity=(@.a--1)
    3    .      .     PUNCT  _  _  2  punct  2:punct  _

    # sent_id = @-2
    # text = Onu gördüm.
    1    Onu     o    PRON   _  Case=Acc|Number=Sing|Person=3  2  obj  2:obj  Entity=(@.a--1)
    2    gördüm  gör  VERB   _  Number=Sing|Person=1|Tense=Past  0  root  0:root  SpaceAfter=No
    2.1  _       _    PRON   _  _  _  _  2:nsubj  Entity=(@.b--1)
    3    .       .    PUNCT  _  _  2  punct  2:punct  _
""")
DOCUMENT_LINES = _DOCUMENT.count("\n")
# All that makes CorefUD hard to read, in one sentence.
TRAPS = conllu("""
    # a free comment
    # newdoc
    # global.Entity = eid-etype-head-other
    # speaker = Ece
    0.1  _       _  PRON  _  _  _  _     2:nsubj  Entity=(e1-person-1)
    1    10 000  _  NUM   _  _  2  dep   _        Entity=(e2[1/2]--3)|Note=a=b
    2-3  evdeyim  _  _    _  _  _  _     _        _
    2    evde    _  NOUN  _  _  0  root  _        Entity=(e3--2(e4--1
    2.1  _       _  PRON  _  _  _  _     2:obj    Entity=(e1--1)
    3    yim     _  AUX   _  _  2  cop   _        Entity=e3)
    3.1  git     _  VERB  _  _  _  _     2:conj   Entity=(e6--1)
    3.2  _       _  PRON  _  _  _  _     3.1:obj  Entity=(e1--1)
    4    ikisi   _  PRON  _  _  2  dep   _        Entity=e4)(e2[2/2]--3
    5    de      _  ADV   _  _  4  dep   _        Bridge=e3<e5:part|Entity=(e5--1)e2[2/2])
    6    biz     _  PRON  _  _  2  dep   _        Entity=(e7--1)|SplitAnte=e1<e7,e2<e7
""")


def corpus(prefix="d", documents=1):
    """CorefUD of six words, two overt mentions and three zeros a document."""
    return "".join(_DOCUMENT.replace("@", f"{prefix}{n}") for n in range(documents))


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def convert(source, output, *flags):
    """Runs the command in this process, and gives its exit status."""
    return command.main(["--input", str(source), "--output", str(output), *map(str, flags)])


def start(source, output, *flags, python=sys.executable, program=_CONVERT, **options):
    arguments = ["--input", source, "--output", output, *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "cwd": ROOT}
    # A test run in a shell's background would pass on that Ctrl-C is ignored.
    options.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    return subprocess.Popen([python, *program, *arguments], **pipes | options)


def finish(process, seconds=150):
    """Gives a process's status and all that it printed. One that hangs fails the test."""
    try:
        printed = "".join(process.communicate(timeout=seconds))
    finally:
        process.kill()
    assert "Traceback" not in printed, printed
    return process.returncode, printed


def run(source, output, *flags, **options):
    """Runs the command as a process, which must succeed, and gives what it printed."""
    status, printed = finish(start(source, output, *flags, **options))
    assert status == 0, printed
    return printed


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return result


def is_result(relative):
    return relative != "run.json" and not relative.startswith("_state/")


def results(folder):
    """Every file that two equal runs must agree on."""
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in files.items()
        if is_result(name) and path.is_file()
    }


def record(folder, name="manifest"):
    return json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))


def rejects(folder):
    lines = (folder / "rejects.jsonl").read_text(encoding="utf-8").splitlines()
    return list(map(json.loads, lines))
