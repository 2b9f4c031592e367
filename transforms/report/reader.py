"""Turns the pieces of a report's input into analysed documents, and gathers from them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from schemas.document import Document
from schemas.errors import Reject
from transforms.analysis.analyzers import analyze_documents
from transforms.languages.batches import in_batches
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import ReadPiece
from transforms.report.gathering import Gathered, ReportOptions

Task = list[ReadPiece | Reject]

_TASK_WORDS = 30_000  # about a second's work, so that less starts no process
_WORDS_A_FILE = 10
# The analyser is several times faster on a batch than on one short document at a time.
_BATCH_WORDS = 10_000


def tasks_of(items: Iterable[ReadPiece | Reject]) -> Iterator[Task]:
    def words(item: ReadPiece | Reject) -> int:
        return _WORDS_A_FILE + (0 if isinstance(item, Reject) else item.piece.words)

    return in_batches(items, words, _TASK_WORDS)


@dataclass(frozen=True)
class Reader:
    """All that a process must know to do a task."""

    options: ReportOptions
    reading: ReadOptions
    analyzer: str
    model: str | None
    stanza_dir: str | None

    def gather(self, task: Task) -> Gathered:
        gathered = Gathered(self.options)
        for document in self.documents(task, gathered):
            gathered.add(document)
            gathered.compare_own_layers(document)
        return gathered

    def documents(self, task: Task, gathered: Gathered) -> Iterator[Document]:
        """Yields analysed documents. The rejects and notes go to `gathered`."""
        for batch in in_batches(self._readable(task, gathered), _words, _BATCH_WORDS):
            analyze_documents(
                batch,
                gathered.notes,
                analyzer=self.analyzer,
                language=self.options.language,
                model=self.model,
                stanza_dir=self.stanza_dir,
            )
            yield from batch

    def _readable(self, task: Task, gathered: Gathered) -> Iterator[Document]:
        for each in task:
            items = [each] if isinstance(each, Reject) else each.load(self.reading, gathered.notes)
            for item in items:
                if isinstance(item, Reject):
                    gathered.rejects.append(item)
                else:
                    yield item


def _words(document: Document) -> int:
    return document.word_count or len(document.text or "") // 8
