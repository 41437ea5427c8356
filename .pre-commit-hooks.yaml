- id: argsmith-check
  name: argsmith check
  description: Report errors and lint warnings in the project's schemas.
  entry: argsmith check
  language: python
  files: (\.json|\.ya?ml|pyproject\.toml)$
  pass_filenames: false

- id: argsmith-generate
  name: argsmith generate
  description: Refresh the generated and vendored files; fails if that changed any.
  entry: argsmith generate
  language: python
  always_run: true
  pass_filenames: false

- id: argsmith-scan
  name: argsmith scan
  description: Fail if a command line or a config file in the repository no longer works.
  entry: argsmith scan
  language: python
  always_run: true # a change to a script can break a line in any other file
  pass_filenames: false

- id: argsmith-current
  name: argsmith generate --check
  description: Fail if a generated or vendored file is missing, stale or edited by hand.
  entry: argsmith generate --check
  language: python
  always_run: true
  pass_filenames: false
