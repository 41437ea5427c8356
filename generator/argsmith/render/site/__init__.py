"""The reference pages as a static site, built by Sphinx."""
