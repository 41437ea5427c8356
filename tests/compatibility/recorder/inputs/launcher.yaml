fixture: runtime/launcher.schema.json
variants: {modern: 70, stock: 60, modern_all: 40, stock_config: 30}
forms: ["{flags} t.py {words} {words}", "{flags} -- t.py {words}", "{flags} t.py -- {words}"]
pools:
  flags: [-n 2, --nodes=3, --dry-run]
  words: [x, --lr 1, -n 4, --dry-run, --, --opts a, -h, --dry_run=0, "-1"]
mistakes: [--opts, --nodes]
needed: {script: s.py}
settings: [{script: u.py}, {words: [--lr, "2"]}, {opts: [k, v]}, {nodes: 5}]
wrong_settings: [{words: x}, {nodes: x}]
variables: [{T_WORDS: --a 'b c'}, {T_OPTS: k v}, {T_SCRIPT: v.py}, {T_NODES: "6"}]
wrong_variables: [{T_NODES: x}]
presets: [{words: [p]}, {nodes: 7}]
written:
  - ""
  - t.py
  - t.py --
  - t.py -- -- x
  - -- -- t.py
  - --bogus t.py
  - --opts a b
  - {line: --opts a --nodes 2 -x, env: {T_SCRIPT: v.py}}
  - {line: --opts a -- b, env: {T_SCRIPT: v.py}}
  - {line: --config a.json --opts, files: {a.json: '{"script": "s.py"}'}}
  - {line: t.py --config a.json, files: {a.json: '{"nodes": 2}'}}
  - --print-config t.py --lr 1 -- x
