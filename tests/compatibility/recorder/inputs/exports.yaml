fixture: runtime/exports.schema.json
variants: {modern: 80, stock: 80, modern_all: 90, stock_all: 80}
entries: [parse_export, parse_export, build_export, build_export, build_export_with_parser, build_export_with_parser, build_export_with_parser,
  class_export, class_export, subclass, subclass, subclass, side_parse_export, side_build_export_with_parser, side_from_config]
parameters: [{large: true}, {large: false}, {large: true, width: 2}]
forms: ["{common} {main}", "{common}"]
pools:
  common: [--lr 0.1, --lr 2, --lr 3, --amp]
  main: [--hidden 5, --amp --scale 2, --scale 1.0, --tiny, --shards 4]
mistakes: [--lr 0, --lr 6, --scale 2, --amp=no]
settings: [{lr: 1}, {lr: 4.5}, {amp: true}, {amp: false}, {hidden: 6}, {shards: 8}]
wrong_settings: [{lr: 0}, {scale: 2}, {tiny: true}]
variables: [{T_LR: "1.5"}, {T_AMP: "1"}, {T_SHARDS: "3"}, {T_TINY: "1"}, {T_SIDE_LR: "4"}]
wrong_variables: [{T_LR: x}]
presets: [{lr: 1}, {shards: 1}]
written:
  - {entry: subclass, line: --lr 0, parameters: {large: true}}
  - {entry: subclass, line: --bogus, parameters: {large: true}}
  - {entry: build_export_with_parser, line: --config a.json, files: {a.json: "{}"}, parameters: {large: true}}
  - {entry: side_parse_export, line: --lr 6}
  - {entry: side_build_export_with_parser, line: --lr 6}
  - {entry: side_from_config, values: {lr: 6}}
  - {entry: side_from_config, values: {lr: 1}}
