"""Models that no training would give quickly."""

from types import SimpleNamespace

from meatnose.model.running import import_source


class Code(str):
    """An expression, where a value is expected."""

    def __repr__(self):
        return str(self)


def altered(model, folder, **names):
    """The model with some of what it states about itself changed."""
    lines = (f"{name} = {value!r}\n" for name, value in names.items())
    source = model.module_path.read_text("utf-8") + "".join(lines)
    (folder / "model.py").write_text(source, "utf-8")
    return SimpleNamespace(
        path=folder, module_path=folder / "model.py", module=import_source(source)
    )
