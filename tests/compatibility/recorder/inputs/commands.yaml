fixture: runtime/commands.schema.json
variants: {modern: 100, stock: 90, modern_all: 140, stock_all: 120, modern_env: 30, stock_explain: 20}
forms: ["{top}", "{top} fit {fit}", "{top} f d {fit}", "{top} train {fit} d", "{top} store {store} pack --level 1 {pack}",
  "{top} store p {pack} --level 2", "{top} store {store} list", "{top} clean"]
pools:
  top: [--seed 7, --seed 0, -v]
  fit: [--seed 8, --epochs 2, --max-steps 5, --amp, --amp --scale 2]
  store: [--root r/s]
  pack: [--seed 9, a b, --level 3]
mistakes: [--seed -1, --scale 2, --verbose, --level 0, fit, --max_steps 1, --long]
settings: [{seed: 3}, {verbose: true}, {fit: {}}, {fit: {seed: 4}}, {fit: {data: e, epochs: 3}}, {fit: {amp: true}}, {store: {root: t, list: {}}},
  {store: {pack: {level: 4}}}, {store: {pack: {level: 5, seed: 5, files: [c]}}}, {clean: {}}]
wrong_settings: [{epochs: 1}, {f: {epochs: 1}}, {fit: 1}, {fit: {epochs: x}}, {fit: {scale: 2}}, {store: {}}, {seed: -1}, {command: fit}]
variables: [{T_SEED: "11"}, {T_VERBOSE: "1"}, {T_FIT_SEED: "12"}, {T_FIT_DATA: v}, {T_FIT_AMP: "1"}, {T_STORE_ROOT: w}, {T_STORE_PACK_LEVEL: "6"},
  {T_STORE_PACK_SEED: "13"}, {T_STORE_LIST_LONG: "1"}, {T_EPOCHS: "1"}]
wrong_variables: [{T_FIT_EPOCHS: x}, {T_STORE_PACK_LEVEL: "0"}, {T_SEED: "-1"}]
presets: [{seed: 20}, {epochs: 21}, {trace: own}, {other: 1}]
written:
  - ""
  - fit
  - fi
  - fit fit
  - fit -h
  - store
  - store pack
  - --seed 7 fit
  - --seed 7 f --seed 8
  - --seed 7 store p --level 1
  - -v clean
  - -- fit
  - fit -- -d
  - fit --epochs 9 --max-steps 1
  - --epochs 1 fit
  - fit --print-config
  - store p --level 1 --print-config
  - --print-config --seed 7 fit
  - {entry: parse_known_args, line: --bogus store --more p --level 1 --most}
  - {entry: parents, line: --seed 7 f --scale 2}
  - {line: fit --config a.json, files: {a.json: '{"seed": 3, "fit": {"epochs": 2}}'}}
  - {line: --config a.json, files: {a.json: '{"fit": {"seed": 4}, "seed": 3}'}}
  - {line: --config a.json, files: {a.json: '{"fit": {}, "clean": {}}'}}
  - {line: --config a.json --config b.json, files: {a.json: '{"fit": {"seed": 4}}', b.json: '{"seed": 3}'}}
  - {line: --config a.json --seed 7, files: {a.json: '{"fit": {"seed": 4}}'}}
  - {line: --config a.toml, files: {a.toml: "[store.pack]\nlevel = 2\n"}}
  - {line: --config a.yaml, files: {a.yaml: "fit:\n"}}
  - {line: --config a.json, files: {a.json: '{"fit": {"seed": 4}}'}, env: {T_SEED: "11"}}
  - {entry: parents, line: store list}
  - {entry: parents, line: store --root r p --level 1}
  - {entry: extended, line: store list}
  - {entry: parse_known_args, line: store list}
  - {entry: set_defaults, line: store list, values: {root: own}}
  - {entry: namespace, line: store list, values: {root: own}}
