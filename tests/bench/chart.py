"""Latency against table size, as an SVG with logarithmic axes."""

import math

from report import duration

WIDTH, HEIGHT = 760, 420
LEFT, RIGHT, TOP, BOTTOM = 80, 560, 60, 360
LABELS = {"moto": "moto, 48 matches", "scan": "gluepot, skipping scan", "index": "gluepot, 48 by index"}
LIGHT = {
    "paper": "#ffffff",
    "ink": "#1f2328",
    "grid": "#d8dee4",
    "moto": "#b35900",
    "scan": "#8250df",
    "index": "#0969da",
}
DARK = {
    "paper": "#0d1117",
    "ink": "#e6edf3",
    "grid": "#30363d",
    "moto": "#f0a04b",
    "scan": "#c297ff",
    "index": "#58a6ff",
}


def _colours(theme):
    return " ".join(f".{name} {{ color: {colour} }}" for name, colour in theme.items())


def _text(x, y, text, anchor="middle", colour="ink"):
    return f'<text class="{colour}" x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="currentColor">{text}</text>'


def _line(points, colour, width):
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline class="{colour}" points="{path}" fill="none" stroke="currentColor" stroke-width="{width}"/>'


def _axis(low, high, start, end):
    return lambda value: start + (end - start) * math.log(value / low) / math.log(high / low)


def draw(latencies):
    """`latencies` has seconds by table size for each of LABELS."""
    sizes = sorted(latencies["index"])
    exponents = [math.log10(seconds) for line in latencies.values() for seconds in line.values()]
    ticks = [10.0**power for power in range(math.floor(min(exponents)), math.ceil(max(exponents)) + 1)]
    x, y = _axis(sizes[0], sizes[-1], LEFT + 60, RIGHT), _axis(ticks[0], ticks[-1], BOTTOM, TOP)
    title = "Median time of GetPartitions over Glue JSON (both axes logarithmic)"

    shapes = [_text(16, 28, title, "start"), _text((LEFT + RIGHT + 60) / 2, HEIGHT - 12, "Partitions in the table")]
    for tick in ticks:
        shapes += [
            _line([(LEFT, y(tick)), (RIGHT, y(tick))], "grid", 1),
            _text(LEFT - 8, y(tick) + 4, duration(tick), "end"),
        ]
    shapes += [_text(x(size), BOTTOM + 22, f"{size:,}") for size in sizes]
    for name, label in LABELS.items():
        line = sorted(latencies[name].items())
        points = [(x(size), y(seconds)) for size, seconds in line]
        shapes.append(_line(points, name, 2.5))
        for (left, top), (_, seconds) in zip(points, line, strict=True):
            shapes.append(f'<circle class="{name}" cx="{left:.1f}" cy="{top:.1f}" r="4" fill="currentColor"/>')
            shapes.append(_text(left + 4, top - 10, duration(seconds), "end", name))
        shapes.append(_text(points[-1][0] + 12, points[-1][1] + 4, label, "start", name))

    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" height="{HEIGHT}"'
            ' font-family="system-ui, sans-serif" font-size="14" role="img">',
            f"<title>{title}</title>",
            f"<style>{_colours(LIGHT)} @media (prefers-color-scheme: dark) {{ {_colours(DARK)} }}</style>",
            # A background of its own, since a page's theme need not be the system's.
            f'<rect class="paper" width="{WIDTH}" height="{HEIGHT}" rx="6" fill="currentColor"/>',
            *shapes,
            "</svg>\n",
        ]
    )
