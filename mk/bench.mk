# Measurements. docs/figures.md has the method.

# Parts to run, as bench/main.go names them, with commas between; all of them by default.
ONLY ?=

.PHONY: bench

bench: ## Measure speed and cost beside a baseline in Python (Linux; a few minutes)
	@scripts/tools.sh boto3
	@$(WITH_TOOLS) go run ./bench -only '$(ONLY)'
