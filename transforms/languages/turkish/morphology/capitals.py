"""Letter case as evidence. A capital says little at a sentence's start, and much inside it."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence

from transforms.languages.turkish.spelling import lower


def shapes(forms: Sequence[str], names: Container[str] = ()) -> list[str]:
    """Names each token's shape: lower, title, initial (a capital by place), upper, digit, symbol.

    One of the `names` has the shape `title` wherever it stands.
    """
    found = ["lower" if form.islower() and form[0].isalpha() else _shape(form) for form in forms]
    for index, shape in enumerate(found):
        opens = shape == "title" and (not index or _opens_after(forms[index - 1]))
        if opens and forms[index] not in names:
            found[index] = "initial"
    return found


def _shape(form: str) -> str:
    if form[0].isupper():
        return "upper" if form[1:2].isupper() else "title"
    return "digit" if form[0].isdigit() else "lower" if form[0].isalpha() else "symbol"


def _opens_after(form: str) -> bool:
    return not form[0].isalnum() and form != ","


def names_in(sentences: Iterable[Sequence[str]]) -> set[str]:
    """Finds the words that a document mostly capitalises, even inside a sentence: `Deniz`."""
    capitalised: Counter[str] = Counter()
    every_form: Counter[str] = Counter()
    for forms in sentences:
        every_form.update(forms)
        for index, form in enumerate(forms):
            if form[0].isupper():
                name, apostrophe, _ = form.replace("’", "'").partition("'")
                if apostrophe or (index and not _opens_after(forms[index - 1])):
                    capitalised[name] += 1
    return {name for name, count in capitalised.items() if count > every_form[lower(name)]}
