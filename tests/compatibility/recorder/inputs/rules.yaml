fixture: runtime/rules.schema.json
variants: {modern: 80, stock: 80, modern_all: 110, stock_all: 90}
entries: [parse_intermixed_args, parents]
forms: ["--model m --data d {flags}", "{flags} --synthetic --model m {flags}", "--data d {flags} --model m"]
pools:
  flags: [--epochs 9, --epochs 3, --steps 5, --amp, --cpu, --amp --scale 2, --amp --scale 1.0, --weights w, --weights w --freeze 2,
    --recipe small, --recipe large, --lr 0.1, --lr 0.3, --batch 32, --batch 64, --batch 128 --lr 2, --lr 2 --steps 1]
mistakes: [--scale 1.0, --freeze 0, --synthetic, --recipe broken, --batch 3, --batch 128, --lr 2, --lr 0, --epochs 13, --epochs 0]
needed: {model: f, data: e}
settings: [{model: g}, {epochs: 4}, {steps: 6}, {amp: true, scale: 4}, {amp: false}, {cpu: false}, {weights: v, freeze: 1}, {recipe: small},
  {recipe: large}, {lr: 0.1}, {lr: 0.2}, {batch: 16}]
wrong_settings: [{scale: 1.0}, {freeze: 1}, {synthetic: false}, {batch: 5}, {lr: 0}, {recipe: broken}]
variables: [{T_MODEL: v}, {T_EPOCHS: "2"}, {T_AMP: "1"}, {T_CPU: "0"}, {T_RECIPE: small}, {T_LR: "0.4"}, {T_BATCH: "4"}, {T_WEIGHTS: u}]
wrong_variables: [{T_SCALE: "2"}, {T_SYNTHETIC: "0"}, {T_BATCH: "7"}]
presets: [{scale: 3.0}, {epochs: 1, steps: 1}, {lr: 0.7, recipe: small}, {amp: true}, {batch: 5}, {model: p, data: p}]
written:
  - ""
  - --model m
  - --data d
  - --model m --data d --synthetic
  - --model m --data d --synthetic=false
  - --model m --synthetic=false
  - --model m --data d --epochs 9 --steps 1
  - --model m --data d --amp=false --cpu
  - --model m --data d --amp=false --scale 2
  - --model m --data d --recipe small --lr 0.1
  - --model m --data d --recipe broken --batch 2
  - --model m --data d --batch 128 --lr 1 --recipe small
  - --model m --data d --epochs 13
  - --model m --data d --epochs 0
  - --print-config --model m --data d --recipe small
  - --print-config --model m --data d --batch 3
  - --print-config --model m
  - {entry: parents, line: --model m --data d --scale 1.0}
  - {entry: parents, line: --model m --data d --recipe small --lr 0.1}
  - {entry: namespace, values: {model: p, data: p}}
  - {entry: set_defaults, values: {model: p, data: p}}
  - {line: --config a.json --steps 1, files: {a.json: '{"model": "f", "data": "e", "epochs": 2}'}}
  - {line: --config a.json --amp=false, files: {a.json: '{"model": "f", "data": "e", "amp": true, "scale": 2}'}}
  - {line: --config a.json --scale 2, files: {a.json: '{"model": "f"}'}, env: {T_DATA: v, T_AMP: "1"}}
