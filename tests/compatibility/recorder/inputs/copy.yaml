fixture: runtime/copy.schema.json
variants: {modern: 60, stock: 50, modern_config: 40, stock_env: 30}
entries: [parse_intermixed_args, parse_known_intermixed_args]
forms: ["{flags} a to {flags}", "a b to {flags}", "a {flags} to", "{flags} a {flags} to {flags} zip"]
pools:
  flags: ["-1", --shift 2, --shift=-2, --other, --other=1]
mistakes: [--shift -2, --shift x, --shift, "-2", --other 1]
needed: {sources: [b], goal: there}
settings: [{sources: [a, a]}, {goal: g}, {kind: tar}, {once: true}, {shift: -3}]
wrong_settings: [{sources: [c]}, {sources: []}, {other: 1}]
variables: [{T_SOURCES: b a}, {T_GOAL: v}, {T_KIND: gz}, {T_ONCE: "1"}]
wrong_variables: [{T_SOURCES: c}, {T_SHIFT: x}]
presets: [{kind: own}, {shift: 4}]
written: ["", a, a b, c to, a to --shift -1, a to --shi 1, a -- -1, a to -h]
