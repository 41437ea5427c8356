"""Sphinx's settings for reference pages. A `conf.py` takes them all with `import *`."""

extensions = ["myst_parser", "argsmith.render.site.extension"]

myst_heading_anchors = 6
smartquotes = False  # they turn `--` into a dash
highlight_language = "text"

html_theme = "furo"
html_theme_options: dict[str, list[str]] = {"top_of_page_buttons": []}
html_copy_source = False
html_show_copyright = False
html_use_index = False
