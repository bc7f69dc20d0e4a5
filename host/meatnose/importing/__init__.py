"""Importing other rigs' logs, described in docs/importing.md.

A file passes through these modules in turn:
  sources                      which files to read
  text_log, records, workbook  each kind of file, as rows of text cells
  layout, table                the table among those rows, as columns
  roles, cycles, rivals        what each column is
  damage, clock, cutting       which rows are frames, their times, and the recordings that they form
  collecting, importer         adding those to the data set, with an `Account` of it all
"""

from meatnose.importing.account import Account
from meatnose.importing.headings import Role
from meatnose.importing.importer import import_logs, preview_logs
from meatnose.importing.options import ImportOptions

__all__ = ["Account", "ImportOptions", "Role", "import_logs", "preview_logs"]
