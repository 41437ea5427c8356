fixture: runtime/first.schema.json
variants: {stock: 60, stock_env: 40}
entries: [parse_intermixed_args]
forms: ["{flags} d {flags}", "{flags} {flags}"]
pools:
  flags: [-r large, --recipe small, --rec=large, --lr 1, --depth 34, --amp]
mistakes: [-r huge, -r, --lr 10, --depth x]
variables: [{T_LR: "3"}, {T_DEPTH: "101"}, {T_RECIPE: large}, {T_EARLY_RECIPE: large}]
wrong_variables: [{T_LR: "10"}]
presets: [{depth: 1}, {recipe: own}]
written: ["", -h, -r large, -r large --depth 18, -- -r]
