"""The symbols of a circuit diagram, as SVG."""

from html import escape

from tools.wiring import colours

WIDTH, MARGIN = 860, 14
RESISTOR_LENGTH = 50
PART_HEIGHT = 38


class Sheet:
    """A symbol lies on a wire that has been drawn, and `y` is always that of its middle."""

    def __init__(self) -> None:
        self._shapes: list[str] = []
        self._texts: list[str] = []

    def text(self, x: int, y: int, text: str, anchor: str = "start", bold: bool = False) -> None:
        weight = ' font-weight="bold"' if bold else ""
        self._texts.append(
            f'<text x="{x}" y="{y + 4}" text-anchor="{anchor}"{weight}>{escape(text)}</text>'
        )

    def heading(self, y: int, title: str, remark: str) -> None:
        self.wire((MARGIN, y - 16), (WIDTH - MARGIN, y - 16), colour="#ccc")
        self.text(MARGIN, y, title, bold=True)
        self.text(MARGIN, y + 18, remark)

    def wire(self, *points: tuple[int, int], colour: str = colours.SIGNAL) -> None:
        path = " ".join(f"{x},{y}" for x, y in points)
        self._shapes.append(f'<polyline points="{path}" fill="none" stroke="{colour}"/>')

    def joint(self, x: int, y: int, colour: str = colours.SIGNAL) -> None:
        self._shapes.append(f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}" stroke="none"/>')

    def box(
        self, x: int, top: int, width: int, height: int, fill: str = colours.PLAIN_PART
    ) -> None:
        self._shapes.append(
            f'<rect x="{x}" y="{top}" width="{width}" height="{height}" rx="3" fill="{fill}" '
            'stroke-width="1"/>'
        )

    def part(self, x: int, y: int, width: int, name: str, detail: str, fill: str) -> None:
        self.box(x, y - PART_HEIGHT // 2, width, PART_HEIGHT, fill)
        self.text(x + 8, y - 8, name, bold=True)
        self.text(x + 8, y + 8, detail)

    def resistor(self, x: int, y: int, value: str) -> None:
        self.box(x, y - 8, RESISTOR_LENGTH, 16)
        self.text(x + RESISTOR_LENGTH // 2, y, value, "middle")

    def upright_resistor(self, x: int, y: int) -> None:
        self.box(x - 8, y - 20, 16, 40)

    def resistor_to_ground(self, x: int, y: int, value: str) -> None:
        """It hangs from a wire, and takes 36 units below it."""
        self.joint(x, y)
        self.wire((x, y), (x, y + 22), (x + 11, y + 22))
        self.wire((x + 11, y + 22), (x + 72, y + 22), (x + 72, y + 28), colour=colours.GROUND)
        self.resistor(x + 11, y + 22, value)
        self.ground(x + 72, y + 28)

    def ground(self, x: int, top: int) -> None:
        for step in range(3):
            half, level = 8 - 3 * step, top + 3 * step
            self.wire((x - half, level), (x + half, level), colour=colours.GROUND)

    def diode(self, anode_x: int, cathode_x: int, y: int) -> None:
        corners = f"{anode_x},{y - 6} {anode_x},{y + 6} {cathode_x},{y}"
        self._shapes.append(f'<polygon points="{corners}" fill="#fff"/>')
        self.wire((cathode_x, y - 7), (cathode_x, y + 7), colour=colours.GROUND)

    def capacitor(self, x: int, y: int) -> None:
        """It fills a gap of 6 units in a wire, with its positive plate at `x`."""
        for plate_x in (x, x + 6):
            self.wire((plate_x, y - 10), (plate_x, y + 10), colour=colours.GROUND)
        self.text(x - 8, y - 9, "+", "middle")

    def cross_out(self, x: int, y: int) -> None:
        for side in (-16, 16):
            self.wire((x - side, y - 16), (x + side, y + 16), colour=colours.GROUND)

    def svg(self, height: int) -> str:
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
                f'viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif" '
                'font-size="12">',
                f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>',
                '<g stroke="#222" stroke-width="1.8">',
                *self._shapes,
                "</g>",
                *self._texts,
                "</svg>\n",
            ]
        )
