.PHONY: soak

SOAK_FROM ?= 1
SOAK_SEEDS ?= 10000
SOAK_LONG_SEEDS ?= 1000

soak: ## Run 10,000 generated scenarios of two hours, and 1,000 of weeks to months (SOAK_FROM, SOAK_SEEDS, SOAK_LONG_SEEDS)
	go test ./internal/sandbox/chaos -run '^Test(Long)?Seeds$$' -count 1 -timeout 0 -v -from $(SOAK_FROM) -seeds $(SOAK_SEEDS) -long-seeds $(SOAK_LONG_SEEDS)
