# Breakages of amiroll that the checkers must catch. tools/mutants/mutants.yaml lists them.

# Names from tools/mutants/mutants.yaml, with commas between; all of them by default.
MUTANT ?=

.PHONY: mutants

mutants: ## Break amiroll on purpose, and require the checkers to notice (MUTANT, REMEMBER=1, STORY=1)
	@go run ./tools/mutants -only '$(MUTANT)' $(if $(REMEMBER),-remember) $(if $(STORY),-story)
