fixture: runtime/actions.schema.json
variants: {modern: 70, stock: 70, modern_all: 100, stock_all: 90}
entries: [parse_intermixed_args]
forms: ["{flags} {flags}"]
pools:
  flags: [-n 8, -n8, --batch-size 32, --bs 4, -a, --amp, --no-pin, --shuffle, --no-shuffle, --cache, --no-cache,
    --mode exact, --mode auto, -f, -g 2, --gpu 1, -g0, -D k v, --loss, --top1, --tag b c, --tag a, -v, -vv, -q, -avn5, -qfg 3]
mistakes: [-n 0, --bs x, --no-amp, --mode slow, -g -1, -D k, -vvvvv, -avz, --world 3, --amp=false, --amp true, --no_cache=1]
settings: [{batch_size: 16}, {bs: 2}, {amp: true}, {amp: false}, {no_pin: true}, {no_pin: false}, {shuffle: false}, {cache: true},
  {mode: exact}, {fast: fast}, {gpu: [4, 5]}, {gpu: []}, {define: [[a, b]]}, {loss: [loss]}, {tag: [z]}, {verbose: 2}, {quiet: 0}]
wrong_settings: [{batch_size: "8"}, {batch_size: 0}, {batch-size: 8}, {amp: 1}, {mode: slow}, {gpu: 1}, {gpu: [-1]}, {verbose: 9}, {world: 3}]
variables: [{T_BATCH_SIZE: "64"}, {T_BS: "6"}, {T_AMP: "yes"}, {T_AMP: "0"}, {T_NO_PIN: "1"}, {T_NO_PIN: "off"}, {T_SHUFFLE: "False"},
  {T_CACHE: "on"}, {T_MODE: exact}, {T_MODE: ""}, {T_FAST: "1"}, {T_FAST: "0"}, {T_GPU: 6 7}, {T_TAG: "x 'y z'"}, {T_VERBOSE: "3"}, {T_DEFINE: k v}, {T_WORLD: "5"}]
wrong_variables: [{T_BATCH_SIZE: x}, {T_AMP: maybe}, {T_MODE: slow}, {T_GPU: "-1"}, {T_TAG: "'open"}, {T_VERBOSE: "9"}]
presets: [{batch_size: 2}, {gpu: [9], tag: [p]}, {verbose: 2, other: x}, {mode: exact, amp: true}, {world: 5}]
written:
  - ""
  - --help
  - --usage
  - --about
  - --bogus -h
  - --amp=1 --shuffle=off --no-cache=false --no-pin=no
  - --amp=
  - --amp 0
  - -a=false
  - -v=2
  - --batch_size 8
  - --batch 8
  - -n=8
  - -van 8 -qq
  - -f --mode exact
  - --mode exact -f
  - --bs 4 -n 8
  - -n 0 --bs 4
  - -n 0 -n 4
  - --top1 --loss --top1
  - -g 2 -g 3 --tag b --tag c d
  - --tag
  - --print-config
  - --print-config --bs 4 -n 8 --mode exact -f
  - --print-config --top1 --loss -D a b -D c d -g 2 --no-pin -q
  - {line: --config a.json --config b.json, files: {a.json: '{"bs": 2, "amp": true}', b.json: '{"batch_size": 4, "amp": false}'}}
  - {line: --config a.json, files: {a.json: '{"batch_size": 4, "bs": 2}'}}
  - {line: -g 2 -v --config a.json, files: {a.json: '{"gpu": [5], "verbose": 3}'}}
  - {line: --config a.json -n 4, files: {a.json: '{"batch_size": 0}'}}
  - {line: -n 4, env: {T_BATCH_SIZE: x}}
  - {entry: from_config, values: {batch_size: 4}, env: {T_BATCH_SIZE: "8", T_AMP: "1"}}
