fixture: runtime/positionals.schema.json
variants: {modern: 110, stock: 90, modern_all: 80, stock_all: 60}
entries: [parse_intermixed_args, parse_intermixed_args, parse_known_intermixed_args, parse_known_intermixed_args]
forms: ["{flags} d {flags}", "d/e 5 {flags}", "{flags} d {flags} -2", "d 1 x {flags} y", "d 1 x y {flags}", "{flags} -- d 2 {words}", "d {flags} -- 4 {words}"]
pools:
  flags: [-a, --amp, -b 1, -b -2, -ab3, --run-name n, --run-name=m, --sizes 1 2, --sizes=3]
  words: [x, --amp, -b, --, "-7", "''"]
mistakes: [-b, -b -1e-3, --sizes, --sizes x, --run_name n, --amp=0]
needed: {data: f}
settings: [{data: g/h}, {count: 7}, {rest: [r, s]}, {rest: []}, {amp: true}, {bias: -1}, {run_name: k}, {sizes: [9]}]
wrong_settings: [{count: -9}, {count: "1"}, {rest: r}, {sizes: []}]
variables: [{T_DATA: v w}, {T_COUNT: "8"}, {T_REST: t u}, {T_AMP: "1"}, {T_SIZES: 4 5}]
wrong_variables: [{T_COUNT: x}, {T_COUNT: "-9"}]
presets: [{count: 9}, {count: "6"}, {rest: [p]}, {data: p}, {bias: 1}]
written:
  - ""
  - --
  - d
  - d --
  - -- --
  - -- -d
  - "-"
  - -5 -5 -5
  - d -9
  - d -1e0
  - d x
  - d -a 1
  - d -a 1 -a x
  - d 1 -- x -- y
  - d -- 1 -- x
  - --sizes 1 2 d
  - --sizes 1 2 -- d
  - --amp false
  - --amp 0 d
  - "'-x y'"
  - {env: {T_DATA: v}}
  - {line: --print-config d}
  - {line: --print-config -- -d -1 --amp}
  - {line: --config a.json d, files: {a.json: '{"data": "f", "count": 1, "rest": ["r"]}'}}
