"""The ratios as a bar chart, a panel for each kind of work."""

from pathlib import Path

import matplotlib.pyplot as plt


def draw(panels: dict[str, dict[str, float]], path: Path) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "argsmith", "font.size": 10})
    heights = [len(bars) for bars in panels.values()]
    figure, axes = plt.subplots(
        len(panels), figsize=(8, 7.5), height_ratios=heights, layout="constrained"
    )
    for axis, (title, ratios) in zip(axes, panels.items(), strict=True):
        colours = ["#2962ff" if name.startswith("argsmith") else "#b0b7c3" for name in ratios]
        axis.bar_label(axis.barh([*ratios], [*ratios.values()], color=colours), fmt=" {:.2f} x")
        axis.set_title(title, loc="left", fontweight="bold", fontsize=10)
        axis.set_xlim(0, max(ratios.values()) * 1.15)
        axis.set_xticks([])
        axis.invert_yaxis()
        axis.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(
        path, metadata={"Date": None, "Creator": None} if path.suffix == ".svg" else None
    )
