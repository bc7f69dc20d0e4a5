from meatnose.image.names import with_short_names

BASE = """
class Base:
    def __init__(self):
        self._own, self._shared = "é_own", 1

    def own(self):
        return self._own, b"|_own"
"""
CHILD = """
class Child(Base):
    def __init__(self):
        super().__init__()
        self._first, self._second = 2, self._shared + 2
"""


def test_the_modules_do_the_same_on_the_same_lines_with_shorter_names():
    shortened = with_short_names({"base.py": BASE, "child.py": CHILD})
    names = {}
    exec(shortened["base.py"] + shortened["child.py"], names)
    child = names["Child"]()

    assert vars(child) == {"_0": "é_own", "_shared": 1, "_first": 2, "_second": 3}
    assert child.own() == ("é_own", b"|_own")
    assert shortened["base.py"].count("\n") == BASE.count("\n")
