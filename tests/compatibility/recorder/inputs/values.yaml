fixture: runtime/values.schema.json
variants: {modern: 70, stock: 70, modern_all: 100, stock_all: 90}
forms: ["{flags} {flags}"]
pools:
  flags: [--lr 30, -lr 1e-3, --lr -0.5, --local-rank 0, --local-rank -1, --name x, "--name 'a b'", --name null, --name é, --clip null, --clip 2,
    --size 7, --size big, --bits 16, --workers 4, --workers ALL, --workers none, --sync yes, --sync No, --out a/b, --share 10%, --limit inf,
    --limit 2, --level debug, --phase warm, "--extra '{\"n\": 1, \"m\": [null]}'", "--note '\"x\"'", "--note [1]"]
mistakes: [--lr x, --lr nan, --lr -1e-3, --local-rank -2, --local-rank 1e1, --local-rank 1.5, --name 0123456789abc, --clip None, --bits 4,
  --workers 0, --sync true, --out /a, --share 10, --share 200%, --level loud, --phase hot, "--extra []", "--extra {", --note x, --note 1]
settings: [{lr: 30}, {lr: 2}, {lr: 0.5}, {local_rank: 2.0}, {name: x}, {name: "007"}, {clip: null}, {clip: 3}, {size: 5}, {size: "7"}, {bits: 8},
  {workers: 2}, {workers: all}, {sync: true}, {sync: "no"}, {out: c/d}, {share: 20%}, {share: 0.3}, {limit: 1}, {level: debug}, {phase: cold},
  {extra: {n: 2}}, {extra: {k: v}}, {note: x}, {note: [1, a]}]
wrong_settings: [{lr: "0.5"}, {lr: true}, {local_rank: 1.5}, {local_rank: -2}, {name: 5}, {bits: 4}, {workers: 0}, {extra: {n: x}}, {note: 1}, {lrr: 1}]
variables: [{RATE: "0.25"}, {T_LR: "7"}, {T_LOCAL_RANK: "3"}, {T_NAME: "a 'b'"}, {T_NAME: 'C:\data'}, {T_CLIP: "null"}, {T_SIZE: "9"}, {T_BITS: "8"},
  {T_WORKERS: All}, {T_SYNC: "yes"}, {T_OUT: e/f}, {T_SHARE: 5%}, {T_LEVEL: debug}, {T_PHASE: warm}, {T_EXTRA: '{"n": 3}'}, {T_NOTE: '"y"'}]
wrong_variables: [{RATE: x}, {T_LOCAL_RANK: "-2"}, {T_BITS: "4"}, {T_SYNC: "1"}, {T_EXTRA: "1"}]
presets: [{lr: "2"}, {out: other}, {share: 1%, level: debug}, {local_rank: -9}, {size: "8", bits: 4}]
written:
  - ""
  - --lr -1e-3
  - --lr=-1e-3
  - --lr -.5 --clip -1.
  - --lr inf
  - --lr 1_0
  - --limit -inf
  - --limit nan
  - --local-rank 1e3
  - --local_rank 010
  - --local-rank ' 5 '
  - --name ''
  - --name=
  - --name=--
  - --name=-x
  - --name -x
  - --name '-x y'
  - --name -5
  - --name a=b
  - -l 1
  - -lr=2
  - -lr2
  - --size 1.5
  - --extra '{"n":1.0}'
  - --extra '{"a":1,"a":2}'
  - --extra '{"a":NaN}'
  - --print-config
  - --print-config --lr 30 --workers none --share 10% --phase warm --level debug --clip null
  - --print-config --limit inf --workers all --out a/b
  - {entry: from_config, values: {share: "10"}}
  - {entry: from_config, values: {share: 2}}
  - {entry: from_config, values: {level: loud}}
  - {entry: from_config, values: {out: /a}}
  - {entry: from_config, values: {phase: hot}}
  - {entry: from_config, values: {lr: null}}
  - {env: {T_LEVEL: loud}}
  - {env: {T_SHARE: "10"}}
  - {line: --config a.json --config b.json, files: {a.json: '{"extra": {"n": 1}}', b.json: '{"extra": {"m": 2}}'}}
  - {line: --config a.yaml, files: {a.yaml: "lr: 1e-4\nlocal_rank: 030\nname: 2024-01-02\nsize: 1:30\nsync: off\nclip: ~\n"}}
  - {line: --config a.yml, files: {a.yml: "name: 'no'\nextra: {<<: &base {n: 1}, on: yes, 2: *base}\n"}}
  - {line: --config a.yaml, files: {a.yaml: "lr: '0.5'\n"}}
