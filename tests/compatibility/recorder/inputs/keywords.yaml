fixture: keywords.schema.json
variants: {modern: 60, stock: 50}
parameters: [{}, {large: true}, {large: false}]
forms: ["{flags} {flags}"]
pools:
  flags: [--share 0.3, --word abc, --word 12, --phase cold, --size 1, --no-cache, --cache, --pair a 1 --ids 0 2 9, --ids 3 0, "--extra '{\"n\": 1}'", --blob null]
mistakes: [--share 0.35, --share 1, --word a-b, --size 3, --pair a 1, --ids 1, --ids 0 0, "--extra '{}'", "--extra '{\"long\": \"x\"}'", --blob 1]
presets: [{size: 0}, {share: 0.35}]
written: [""]
