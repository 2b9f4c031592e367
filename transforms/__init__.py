"""All the work, in a folder a role, under the Beam stages that wrap it. May import `schemas`.

pyproject.toml has the order of its folders: each may import only those below it.
"""

from schemas.document import Document
from transforms.views import DocumentViews

Document.views = DocumentViews()
