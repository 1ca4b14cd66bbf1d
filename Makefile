# Every target that needs Kubernetes uses the sandbox, or EXISTING_KUBECONFIG, and never your own kube context.
# e2e/README.md lists the settings.
MVN := mvn -B -q
# Maven would skip the checks for classes that it compiled earlier without them.
MVN_LINT := rm -rf target/classes target/test-classes target/zookeeper-classes && $(MVN) -Plint spotless:check

.NOTPARALLEL:
.PHONY: help demo deploy test down lint unit e2e soak chaos bench crds dist plugin build

help:
	@sed -n 's/^\([a-z0-9]*\):.*## /\1\t/p' Makefile

demo: deploy plugin ## create, resize and fail over ZooKeeper and etcd
	@e2e/demo

deploy: build ## start the sandbox, build the image and install the chart
	@e2e/deploy

# The simulations read no clock, so they can run on whatever CPU time the end-to-end tests leave.
test: ## everything: lint, unit and end-to-end tests, and a short round of chaos
	@e2e/require java mvn shellcheck
	{ e2e/require sandbox prometheus && e2e/sandbox/images; } & $(MVN_LINT) verify -DexcludedGroups=simulation; built=$$?; wait $$! && exit $$built
	@e2e/lint
	@e2e/deploy
	@e2e/idle $(MVN) surefire:test -Dgroups=simulation >target/simulation.log 2>&1 & \
	  CHAOS_SECONDS=30 SEED=$${SEED:-191034} e2e/run all; passed=$$?; \
	  if wait $$!; then echo "The simulations passed."; else cat target/simulation.log; exit 1; fi; exit $$passed

down: ## stop the sandbox and delete its data
	@e2e/sandbox/sandbox down

lint: ## Spotless, Error Prone, NullAway, shellcheck, helm lint, alert rules and CRD drift
	@e2e/require java mvn shellcheck helm prometheus
	$(MVN_LINT) package -DskipTests
	@e2e/lint

unit: ## the tests that need no root and no cluster
	@e2e/require java mvn
	$(MVN) verify

e2e: deploy ## the end-to-end tests, or only TESTS=SomeTest[#method],...
	@e2e/run e2e

soak: export SANDBOX_DOMAIN ?= soak.test
soak: deploy ## the slow end-to-end tests, the others for the remaining engines, the packages and the platforms
	@e2e/run soak
	@[ -n "$(ENGINES)$(TESTS)" ] || ENGINES=kudu e2e/run e2e
	@[ -n "$(ENGINES)$(TESTS)" ] || ENGINES=kudu TESTS=LostMajorityTest,PlanTest#foretellsWhatTheOperatorThenDoes e2e/run e2e
	@[ -n "$(ENGINES)$(TESTS)" ] || ENGINES=zookeeper TESTS=EditTest,LostDiskTest,RunningClusterTest,LostMajorityTest,OwnershipTest,TlsTest,PausedRenewalTest,RestoreTest,UpgradeTest,MoveTest#movesEvery.*,StalledMoveTest,CopyTest#never.*,LifecycleTest#worksUnder.*,PlanTest#foretellsWhatTheOperatorThenDoes e2e/run e2e
	@[ -n "$(ENGINES)$(TESTS)$(EXISTING_KUBECONFIG)" ] || e2e/packages
	@[ -n "$(ENGINES)$(TESTS)$(EXISTING_KUBECONFIG)" ] || e2e/platforms

chaos: deploy ## seeded faults under writing clients: SEED, CHAOS_SECONDS, FAULTS, EDITS, ENGINES
	@e2e/run chaos

bench: deploy ## Elected beside its baselines, into target/bench: REPEATS, TESTS
	@e2e/require kazoo
	@e2e/run bench

crds: build ## regenerate crds/ and the field reference
	rm -f crds/*.yml helm/elected/files/crds/*.yml
	cp target/crds/*.elected.dev-v1.yml crds/
	cp crds/*.yml helm/elected/files/crds/
	e2e/field-reference >docs/reference.md

dist: build ## the chart, install.yaml, the image and the plugin, in dist/; takes ELECTED_IMAGE
	@e2e/require helm
	@eval "$$(e2e/sandbox/sandbox env)" && packaging/dist

plugin: build ## `kubectl elected`, in target/plugin/bin
	@packaging/plugin

build:
	@e2e/step "Compiling" sh -c 'e2e/require java mvn && $(MVN) package -DskipTests'
