fixture: runtime/bare.schema.json
variants: {modern: 25, stock: 25, modern_config: 15, stock_config: 15}
entries: [parse_intermixed_args]
forms: ["{flags}"]
pools:
  flags: [--max-len 2, --max-len -2, --name n]
mistakes: [--max-len x, --max_len 1, --max 1, --name]
settings: [{max_len: 3}, {name: f}]
wrong_settings: [{max_len: x}]
presets: [{max_len: "4"}, {other: 1}]
written:
  - -h
  - --explain
  - {line: --config missing.json, files: {}}
  - {line: --config ., files: {}}
  - {line: --config, files: {}}
  - {line: --config a.json, files: {a.json: ""}}
  - {line: --config a.json, files: {a.json: "null"}}
  - {line: --config a.json, files: {a.json: "[]"}}
  - {line: --config a.json, files: {a.json: "{"}}
  - {line: --config a.json, files: {a.json: '{"name": "a", "name": "b"}'}}
  - {line: --config a.json, files: {a.json: '{"$schema": "x", "max_len": 1e2}'}}
  - {line: --config a.json, files: {a.json: "\uFEFF{\r\n\"name\": \"é\"}\r\n"}}
  - {line: --config a.conf, files: {a.conf: '{"name": "a"}'}}
  - {line: --config a.TOML, files: {a.TOML: "\uFEFFname = 'a'\r\n"}}
  - {line: --config a.toml, files: {a.toml: "name = 2024-01-02"}}
  - {line: --config a.toml, files: {a.toml: "name ="}}
  - {line: --config a.yaml, files: {a.yaml: "# nothing\n"}}
  - {line: --config a.yaml, files: {a.yaml: "name: a\nname: b\n"}}
  - {line: --config a.yaml, files: {a.yaml: "name: [a\n"}}
  - {line: --config a.yaml, files: {a.yaml: "max_len: 0x10\nname: |\n  a\n"}}
  - {line: --config a.json --config b.yaml --config a.json, files: {a.json: '{"name": "a"}', b.yaml: "name: b\nmax_len: 1_000"}}
  - {line: --conf a.json, files: {a.json: '{"name": "a"}'}}
