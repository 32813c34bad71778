site_name: Penumbral
theme:
  name: readthedocs
  highlightjs: false
exclude_docs: |
  generate.py
  __pycache__/
strict: true
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - index.md
  - Guides: [guide-planner.md, guide-analyst.md, guide-panel.md, guide-researcher.md]
  - Input: [input-files.md, input-judgements.md, input-degrees.md, input-series.md, misread.md]
  - Groups: [method-groups.md, method-closure.md]
  - Forecasts:
      - method-auto.md
      - method-rules.md
      - method-ranges.md
      - method-totals.md
      - method-backtest.md
      - method-circular.md
      - method-baselines.md
  - Rankings: [method-decision.md, method-rankings.md, method-weights.md]
  - Fuzzy sets: [method-algebra.md, method-operators.md, method-measures.md]
  - Output: [reports.md, page.md]
  - Reference: [command.md, options.md, library.md, reference.md, glossary.md, limits.md]
  - Benchmarks:
      - benchmarks.md
      - benchmarks-forecasts.md
      - benchmarks-groups.md
      - benchmarks-decisions.md
      - benchmarks-published.md
  - architecture.md
