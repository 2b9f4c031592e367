"""Takes out of a labelled document what the dialog scheme adds by rule."""

from dataclasses import replace

from schemas.document import Document, Mention


def for_training(document: Document) -> Document:
    """Gives a document as a ranker should learn it; one with no roles is itself.

    The subjects of converbs go, and so do the roles: a ranker would read a given role as a feature,
    and no predicted mention has one yet.
    """
    if not any(mention.role or mention.clause for mention in document.mentions):
        return document
    mentions = [
        replace(mention, role=None, clause=None, antecedents=())
        for mention in document.mentions
        if not _is_converb_subject(mention)
    ]
    return replace(document, mentions=mentions)


def _is_converb_subject(mention: Mention) -> bool:
    return (mention.tag, mention.role, mention.clause) == ("Pro", "subj", "subordinate")
