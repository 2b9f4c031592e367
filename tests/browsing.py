"""What the tests of the pages share: a story, and ways to read a page in Playwright."""

from pathlib import Path

import prodrop

TANGRAM = Path(prodrop.__file__).parent / "pipelines/samples/tangram.json"
STORY = """\
[Elif](elif) [[annesinin{P3sg elif}](anne) defterini{P3sg anne}](defter) buldu{A3sg elif}.
Hemen açtı{Obj defter}{A3sg elif}.

[Annesi{P3sg elif}](anne) [bahçeden](bahce) seslendi{A3sg anne}.
"""
MARKUP = """</script><img src=x onerror=alert(1)>"'&amp;<!--</title></template>{{1}}"""


def card(page):
    names, values = (page.locator(f"#details {tag}").all_inner_texts() for tag in ("dt", "dd"))
    return {name: value.split("\n")[0] for name, value in zip(names, values, strict=True)}


def chosen(page):
    return "".join(page.locator("#details h2").all_inner_texts())


def letters(page, style):
    return "".join(page.locator(f"#text {style}").all_text_contents())


def shown(page):
    """The labels of the mentions that can be seen."""
    handles = page.locator("#text [role=button]:visible")
    return handles.evaluate_all("(all) => all.map((each) => each.dataset.label).join(' ')")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return chosen(page)
