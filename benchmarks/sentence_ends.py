"""Counts the sentence ends that the tokeniser finds in a file that has one sentence a line."""

import argparse
from itertools import accumulate
from pathlib import Path

from transforms.languages import DEFAULT_LANGUAGE, language_of

_CONTEXT = 40


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--errors", action="store_true", help="show each missed and false end")
    arguments = parser.parse_args()
    lines = list(filter(None, map(str.strip, arguments.file.read_text("utf-8").splitlines())))
    # As one paragraph, so that nothing but the words shows where a sentence ends.
    text = " ".join(lines)
    gold = {end - 1 for end in accumulate(len(line) + 1 for line in lines)}
    found = {sentence[-1][1] for sentence in language_of(DEFAULT_LANGUAGE).tokenize(text)}
    print(f"ends: {len(gold):,}; found: {len(gold & found):,}; false: {len(found - gold):,}")
    if arguments.errors:
        for kind, ends in (("missed", gold - found), ("false", found - gold)):
            for end in sorted(ends):
                print(f"{kind}: {text[max(end - _CONTEXT, 0) : end]}‖{text[end : end + _CONTEXT]}")


if __name__ == "__main__":
    main()
