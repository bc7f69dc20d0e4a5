"""Importing other rigs' logs, described in docs/importing.md.

sources -> text_log, records, workbook -> layout, table -> roles -> clock, cutting -> importer
files      rows of text cells             columns          meaning  recordings        data set
"""

from meatnose.importing.account import Account
from meatnose.importing.headings import Role
from meatnose.importing.importer import import_logs, preview_logs
from meatnose.importing.options import ImportOptions

__all__ = ["Account", "ImportOptions", "Role", "import_logs", "preview_logs"]
