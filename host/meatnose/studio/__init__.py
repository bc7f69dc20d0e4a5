"""The browser's front end. Like the commands, it calls the library and holds no rule of its own.

`state/` outlives every page and knows nothing of the browser. `views/` only draw that state and
start jobs, from the pieces in `parts/`.
"""
