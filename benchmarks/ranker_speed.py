"""Raw text to chains as one document of growing length, a whole process each."""

import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks import jobs


def main() -> None:
    parser = jobs.new_parser(__doc__)
    parser.add_argument("--sentences", type=int, nargs="+", default=[10, 5_000, 10_000, 20_000])
    parser.add_argument("--ranker", default="small")
    arguments = parser.parse_args()
    sentences = jobs.turkish_sentences(arguments.corpora)
    print("| words | seconds | words/s | peak MB |\n|---|---|---|---|")
    for count in arguments.sentences:
        with tempfile.TemporaryDirectory() as folder:
            source, out = Path(folder, "long.txt"), Path(folder, "out")
            source.write_text(" ".join(islice(cycle(sentences), count)), encoding="utf-8")
            run = jobs.fresh_run(
                source, out, "--resolve", "all", "--to", "corefud", "--ranker", arguments.ranker
            )
            words = jobs.words_in(out)
        costs = f"{run.seconds:.1f} | {words / run.seconds:,.0f} | {run.megabytes:,.0f}"
        print(f"| {words:,} | {costs} |", flush=True)


if __name__ == "__main__":
    main()
