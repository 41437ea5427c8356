fixture: runtime/lists.schema.json
variants: {modern: 70, stock: 70, modern_all: 100, stock_all: 90}
entries: [parse_known_intermixed_args]
forms: ["{flags} {flags}"]
pools:
  flags: [--eval_every, --eval_every 5, --resume, --resume best, --pin, --pin false, --one 1, --betas 0.5 1, --betas -1 -.5, --dirs, --dirs a b,
    --steps 1 2, --steps 30, --metrics top1 loss, --paths a b/c, "--shape 1,2,3", "--shape '4, 5'", --pair a 1, "--every 5:steps", --every 5,
    --letters xyz, --options a=1 b=2, "--grid [1,2]"]
mistakes: [--eval_every x, --pin maybe, --one 1 2, --betas 1, --steps, --steps 1 1, --steps 1 2 3 4, --metrics top5, "--shape 1,,2", --shape 0,
  --pair 1 a, "--every 5:days", "--every 1:steps:2", --grid 1, --eval-every 2]
settings: [{eval_every: 7}, {resume: first}, {pin: false}, {one: [2]}, {betas: [0, 0.5]}, {dirs: []}, {dirs: [x y]}, {steps: [5, 6]}, {metrics: [loss]},
  {paths: [p]}, {shape: [7]}, {pair: [b, 2]}, {every: [1, epochs]}, {letters: cd}, {letters: [e]}, {options: {k: v}}, {grid: [3]}]
wrong_settings: [{eval_every: x}, {betas: [1]}, {dirs: x}, {dirs: [1]}, {steps: [1, 1]}, {metrics: []}, {metrics: [top5]}, {shape: [0]}, {pair: [1, b]}, {grid: [x]}]
variables: [{T_EVAL_EVERY: "9"}, {T_RESUME: a b}, {T_PIN: "no"}, {T_ONE: "3"}, {T_BETAS: 0.1 -2}, {T_DIRS: 'a\ b "c d" e\\'}, {T_DIRS: " "}, {T_STEPS: 7 8},
  {T_METRICS: top1}, {T_PATHS: p q}, {T_SHAPE: "2, 2"}, {T_PAIR: c 3}, {T_EVERY: "2:steps"}, {T_LETTERS: f g}, {T_OPTIONS: c=3}, {T_GRID: "[4, 5]"}]
wrong_variables: [{T_BETAS: "1"}, {T_STEPS: "1,2"}, {T_METRICS: top5}, {T_SHAPE: 1 2}, {T_PAIR: c}]
presets: [{steps: [1, 1]}, {shape: "5,6"}, {eval_every: "3", letters: q}, {dirs: [d]}]
written:
  - ""
  - --eval_every --resume --pin
  - --eval_every -1
  - --resume=
  - --resume -- x
  - --steps=1 2
  - --steps 1 -- 2
  - --steps 1 --steps 2
  - --betas -1e-3 -2e3
  - --shape ''
  - --shape 1,2,
  - --shape=-1,2
  - --dirs [a]
  - --print-config
  - --print-config --dirs --every 5:steps --pair a 1 --letters xy --options a=1 --paths a
  - {entry: from_config, values: {shape: "1,2"}}
  - {entry: from_config, values: {one: [1, 2]}}
  - {entry: from_config, values: {steps: []}}
