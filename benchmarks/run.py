"""Measure argsmith beside its peers, and print the ratios. With a path, also draw the chart."""

import sys
from importlib.metadata import version
from pathlib import Path

import completion
import generation
import layers
import publishing
import startup
from chart import draw

PEERS = ("click", "jsonargparse", "tyro", "hydra-core", "datamodel-code-generator", "argcomplete")


def ratios(
    title: str, costs: dict[str, float], base: str, unit: str, scale: float
) -> dict[str, float]:
    print(f"\n{title}")
    for name, cost in costs.items():
        print(f"  {name:<38} {cost * scale:9.1f} {unit} {cost / costs[base]:7.3f} x")
    return {name: cost / costs[base] for name, cost in costs.items()}


def main() -> None:
    print(f"Python {sys.version.split()[0]};", ", ".join(f"{p} {version(p)}" for p in PEERS))
    panels = {}
    base = startup.BASELINE
    counts = startup.count_instructions()
    ratios("Start, parse and exit: instructions", counts, base, "million", 1e-6)
    title = "Start, parse and exit: wall time"
    panels[title] = ratios(title, startup.measure(), base, "ms", 1e3)
    title = "Nested options from two files: wall time"
    seconds = layers.measure()
    panels[title] = ratios(title, seconds, min(layers.PEERS, key=seconds.__getitem__), "ms", 1e3)
    ratios("Nested options: one parse", layers.measure_growth(), "1 x the options", "ms", 1e3)
    costs = generation.measure()
    for count in (60, 600):
        title = f"Generate, {count} arguments"
        times = {name: cost.seconds for (name, n), cost in costs.items() if n == count}
        panels[title] = ratios(title, times, generation.PEER, "ms", 1e3)
    sizes = {f"{n:,} arguments": costs["argsmith", n].seconds for n in (600, 6000)}
    ratios("Generate, ten times as many", sizes, "600 arguments", "ms", 1e3)
    print(f"  memory for 6,000: {costs['argsmith', 6000].megabytes:.0f} MB")
    ratios("Site, ten times as many", publishing.measure(), "20 schemas", "s", 1)
    title = "One Tab in bash, 60 flags"
    panels[title] = ratios(title, completion.measure(), "argcomplete", "ms", 1e3)
    if sys.argv[1:]:
        draw(panels, Path(sys.argv[1]))


if __name__ == "__main__":
    main()
