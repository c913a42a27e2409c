# Staging follows the pipeline's alias, and publishes each image that it has run for a day.
staging:
  select: {stacks: [web]}
  windows: [{cron: "0 2 ? * TUE *", duration: 4h}]
  alias: /golden/web
  bake: 1d
  publish_to: /proved/web
  publish_tier: advanced

# Production follows only that. main.tf gives it the shared parameter's ARN as its alias.
production:
  select: {stacks: [web]}
  windows: [{cron: "0 2 ? * SUN *", duration: 4h}]
