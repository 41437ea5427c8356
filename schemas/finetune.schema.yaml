# yaml-language-server: $schema=./meta/argsmith-2.json
x-argsmith: 2
title: Fine-tune a language model
description: >-
  Fine-tune a causal language model on a mix of data sets, in full or with LoRA adapters.
x-parser:
  prog: finetune.py
  config: true
  print_config: true
  explain: true
  env_prefix: FT

type: object
properties:
  model:
    type: object
    description: The pretrained model to start from.
    properties:
      name:
        type: string
        description: A name on the model hub, or a local folder.
        x-complete: directory
      revision: {type: string, default: main, description: Branch or commit of the weights.}
      dtype:
        enum: [bf16, fp16, fp32]
        default: bf16
        description: Precision of the weights and the activations.
      attention:
        enum: [sdpa, flash, eager]
        default: sdpa
        description: Attention kernel.
      gradient_checkpointing:
        type: boolean
        default: true
        description: Recompute activations in the backward pass, to save memory.
      compile: {type: boolean, description: Compile the model before the first step.}
      trust_remote_code: {type: boolean, description: Run the code that comes with the model.}
      hub_token: {type: string, writeOnly: true, description: Token for a private model.}
    required: [name]

  lora:
    type: [object, "null"]
    default: null
    description: Train low-rank adapters, and leave the model's own weights frozen.
    properties:
      r: {type: integer, default: 8, minimum: 1, description: Rank of each adapter.}
      alpha:
        type: [number, "null"]
        exclusiveMinimum: 0
        description: Scale of the adapters. If it is null, twice the rank.
        x-annotation: float
      dropout:
        type: number
        default: 0.05
        minimum: 0
        exclusiveMaximum: 1
        description: Dropout on the input of each adapter.
      targets:
        type: array
        items: {type: string}
        minItems: 1
        uniqueItems: true
        default: [q_proj, v_proj]
        description: Layers that get an adapter.
      quantize:
        enum: [null, int8, nf4]
        description: Keep the frozen weights in this format.

  data:
    type: object
    description: What to train on.
    properties:
      sources:
        type: array
        default: []
        description: The data sets.
        items:
          type: object
          properties:
            name: {type: string, description: What the mix calls it.}
            path: {type: string, description: A name on the hub or a local file.}
            split: {type: string, default: train, description: The part to read.}
            column: {type: string, default: text, description: The column that holds the text.}
          required: [name, path]
      mix:
        type: object
        additionalProperties: {type: number, exclusiveMinimum: 0}
        default: {}
        description: Sampling weight of each data set, by name. One that is left out has 1.
      max_length:
        type: integer
        default: 2048
        minimum: 16
        multipleOf: 8
        description: Tokens in a sequence; longer ones are cut.
      pack: {type: boolean, default: true, description: Fill each sequence with several examples.}
      shuffle: {type: boolean, default: true, description: Draw the examples in a random order.}
      train_on_prompt: {type: boolean, description: Count the prompt's tokens in the loss too.}
      chat_template:
        type: [string, "null"]
        description: Template for conversations. If it is null, the tokenizer's own.
      validation_share:
        type: number
        default: 0.01
        minimum: 0
        maximum: 0.5
        description: Share of the examples that is held out.
      workers: {type: integer, default: 4, minimum: 0, description: Processes that load data.}

  optimizer:
    type: object
    description: How the weights are updated.
    default: {name: adamw}
    properties:
      lr:
        type: number
        default: 2e-5
        exclusiveMinimum: 0
        description: Peak learning rate.
        x-flags: [--lr]
        x-formerly: [learning_rate]
      weight_decay: {type: number, default: 0.0, minimum: 0, description: Decoupled weight decay.}
      clip_norm:
        type: [number, "null"]
        default: 1.0
        exclusiveMinimum: 0
        description: Clip gradients to this norm; null turns clipping off.
    oneOf:
      - description: Adam with decoupled weight decay.
        properties:
          name: {const: adamw}
          betas:
            $ref: "#/$defs/betas"
            default: [0.9, 0.999]
          eps: {type: number, default: 1e-8, exclusiveMinimum: 0, description: Added to the divisor.}
          fused: {type: boolean, default: true, description: Use the fused kernel.}
      - description: Steps by the sign of the momentum, with half of Adam's state.
        properties:
          name: {const: lion}
          betas:
            $ref: "#/$defs/betas"
            default: [0.9, 0.99]
      - description: Stochastic gradient descent.
        properties:
          name: {const: sgd}
          momentum:
            type: number
            default: 0.9
            minimum: 0
            exclusiveMaximum: 1
            description: Share of the last update that carries over.
          nesterov: {type: boolean, description: Use Nesterov momentum.}

  schedule:
    type: object
    description: How the learning rate changes.
    default: {name: cosine}
    properties:
      warmup:
        type: number
        default: 0.03
        minimum: 0
        maximum: 1
        description: Share of the steps over which the rate rises from zero.
    oneOf:
      - description: Falls along half a cosine wave.
        properties:
          name: {const: cosine}
          floor:
            type: number
            default: 0.1
            minimum: 0
            maximum: 1
            description: The final rate, as a share of the peak.
      - description: Stays at the peak, and falls at the end.
        properties:
          name: {const: wsd}
          decay:
            type: number
            default: 0.2
            exclusiveMinimum: 0
            maximum: 1
            description: Share of the steps over which the rate falls.
      - description: Stays at the peak.
        properties:
          name: {const: constant}

  train:
    type: object
    description: The training loop.
    x-groups:
      length: {exclusive: true}
    properties:
      epochs:
        type: number
        default: 1.0
        exclusiveMinimum: 0
        description: Passes over the data.
        x-group: length
      max_steps:
        type: integer
        minimum: 1
        description: Stop after this many updates, however many passes that is.
        x-group: length
      batch_size:
        type: integer
        default: 64
        minimum: 1
        description: Sequences in one update, over all devices.
      micro_batch_size:
        type: integer
        default: 4
        minimum: 1
        description: Sequences in one forward pass on one device.
      devices: {type: integer, default: 1, minimum: 1, description: Number of GPUs.}
      accumulation:
        type: integer
        readOnly: true
        description: Forward passes in one update.
      amp: {type: boolean, description: Run the forward pass in mixed precision.}
      loss_scale:
        type: number
        exclusiveMinimum: 0
        description: Fixed factor on the loss, in place of one that adapts.
      label_smoothing:
        type: number
        default: 0.0
        minimum: 0
        exclusiveMaximum: 1
        description: Probability that is spread over the wrong tokens.
    dependentSchemas:
      loss_scale:
        required: [amp]
        properties: {amp: {const: true}}

  sharding:
    type: [object, "null"]
    default: null
    description: Split the model and its optimizer state over the devices.
    properties:
      stage:
        enum: [1, 2, 3]
        default: 3
        description: What is split; 1 is the optimizer state, 2 adds gradients and 3 the weights.
      offload: {type: boolean, description: Keep the optimizer state in main memory.}

  eval:
    type: object
    description: Validation during the run.
    properties:
      every: {type: integer, default: 200, minimum: 1, description: Updates between validations.}
      at_start: {type: boolean, description: Also validate before the first update.}
      batches:
        type: [integer, "null"]
        minimum: 1
        description: Batches in one validation. If it is null, all.
      patience:
        type: [integer, "null"]
        minimum: 1
        description: Stop after this many validations with no better loss.

  checkpoint:
    type: object
    description: Saving and resuming.
    properties:
      every: {type: integer, default: 500, minimum: 1, description: Updates between checkpoints.}
      keep: {type: integer, default: 2, minimum: 1, description: How many of the latest to keep.}
      optimizer_state:
        type: boolean
        default: true
        description: Save the optimizer's state beside the weights.
      resume:
        type: [string, "null"]
        description: A checkpoint to go on from.
        x-complete: directory

  wandb:
    type: [object, "null"]
    default: null
    description: Report the run to Weights & Biases.
    properties:
      project: {type: string, description: The project that holds the run.}
      entity:
        type: [string, "null"]
        description: The team. If it is null, your own account.
      tags: {type: array, items: {type: string}, default: [], description: Labels for the run.}
    required: [project]

  output_dir:
    type: string
    default: runs/finetune
    description: Folder for checkpoints and logs.
    x-complete: directory
  seed: {type: integer, default: 0, minimum: 0, description: Seed of all random numbers.}
  log_every: {type: integer, default: 10, minimum: 1, description: Updates between log lines.}

x-removed:
  fp16: write --model.dtype fp16

x-presets:
  debug:
    description: A few steps of a tiny model.
    values:
      model: {name: tiny-llama, gradient_checkpointing: false}
      data: {max_length: 128, workers: 0}
      train: {max_steps: 20, batch_size: 4}
  qlora:
    description: Adapters on 4-bit weights, for one small GPU.
    values:
      lora: {r: 16, quantize: nf4}
      optimizer: {lr: 2e-4}
      train: {micro_batch_size: 1}
  node:
    description: Full fine-tuning on eight GPUs.
    values:
      sharding: {stage: 3}
      train: {devices: 8, batch_size: 128}

x-steps:
  - description: An update is made of whole forward passes.
    set: per_pass
    to: args.train.micro_batch_size * args.train.devices
  - require: args.train.batch_size % per_pass == 0
    message: --train.batch-size must be a multiple of {per_pass}, the sequences in one pass
  - set: args.train.accumulation
    to: args.train.batch_size // per_pass
  - when: args.lora is not None and args.lora.alpha is None
    set: args.lora.alpha
    to: 2.0 * args.lora.r
  - for: name
    in: args.data.mix
    do:
      - require: name in [source.name for source in args.data.sources]
        message: --data.mix.{name} names none of the data sets

examples:
  - {model: {name: my-org/base-7b}, lora: {r: 16}}
  - {model: {name: my-org/base-7b}, optimizer: {name: lion, lr: 3e-6}}

$defs:
  betas:
    type: array
    items: {type: number, minimum: 0, exclusiveMaximum: 1}
    minItems: 2
    maxItems: 2
    description: Decay rates of the two running averages.
