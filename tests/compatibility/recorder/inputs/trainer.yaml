fixture: trainer.schema.json
variants: {modern: 110}
forms: ["{top} train images {train} {runtime}", "{top} fit {train} images", "{top} eval last.pt images {runtime}", "{top} export last.pt {export}"]
pools:
  top: [--seed 2, --log-level debug]
  train: [-m vit_small, --image-size 64x48, --no-augment, --optimizer adamw, --lr 1, --momentum 0.5, --wd 0.1, --epochs 2, --max-steps 900,
    --name n, --pretrained p.pt --freeze-layers 1]
  runtime: [--batch-size 8, --workers 0]
  export: [--format torchscript, --opset 12, -o m.bin]
mistakes: [--max-steps 9, --image-size 8x8, --name a/b, --opset 1, --top-k 0]
needed: {train: {data: d}}
settings: [{seed: 3}, {train: {lr: 0.5}}, {train: {image_size: [32, 32]}}, {train: {out: o, augment: false}}, {train: {wd: 0}}, {export: {opset: 13}}]
wrong_settings: [{train: {lr: 0}}, {lr: 1}]
variables: [{WORLD_SIZE: "4"}, {TRAINER_SEED: "5"}, {TRAINER_TRAIN_LR: "2"}, {TRAINER_EVALUATE_TOP_K: 2 3}]
wrong_variables: [{TRAINER_LOG_LEVEL: loud}]
presets: [{seed: 6}]
written: [--version]
