fixture: runtime/projects.schema.json
variants: {modern: 50, stock: 40, modern_all: 40}
forms: ["{top} run {run}", "{top} p {top} r {run}", "{top} show", "p show log {log}"]
pools:
  top: [--jobs 2]
  run: [--fast, x, --, x --jobs 3, show]
  log: [--lines 3]
mistakes: [--jobs, --lines x, run]
needed: {run: {}}
settings: [{project: q}, {jobs: 4}, {run: {fast: true}}, {run: {words: [w]}}, {show: {log: {lines: 5}}}]
wrong_settings: [{task: run}, {run: {words: 1}}]
variables: [{T_PROJECT: v}, {T_RUN_FAST: "1"}, {T_SHOW_LOG_LINES: "6"}]
wrong_variables: [{T_JOBS: x}]
presets: [{project: own}, {jobs: 9}]
written: ["", p, run, run run, show run, run x, show log, p -- run, -- p run]
