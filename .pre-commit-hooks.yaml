# A setting, a local module or a data file can change any verdict, so the hook always runs. The cache skips what is unchanged.
- id: check-derivations
  name: check derivations
  description: Prove or refute the claims of every script in the repository
  entry: check all --recursive
  language: python
  language_version: python3.15
  always_run: true
  pass_filenames: false
- id: check-notes
  name: check notes
  description: Check each step of the derivations in LaTeX, Markdown, reStructuredText and notebooks
  entry: check notes
  language: python
  language_version: python3.15
  files: (?i)\.(tex|md|markdown|mdx|qmd|rmd|rst|ipynb)$
  require_serial: true
