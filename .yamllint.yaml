extends: default
rules:
  document-start: disable
  line-length: {max: 100}
  # `on` is a key of GitHub's workflows.
  truthy: {check-keys: false}
